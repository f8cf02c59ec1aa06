# Some tests ask LLVM 22 for a second opinion. Where a tool is missing, the tests that name it are not run.
find_program(LLVM_MC llvm-mc-22)
find_program(LLC llc-22)
find_program(LD_LLD ld.lld-22)
find_program(CLANG clang-22)
add_compile_definitions(LLVM_MC="${LLVM_MC}" LD_LLD="${LD_LLD}")

# script_test(NAME SCRIPT.py ARGUMENT...)
function(script_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  if(ARGN MATCHES "-NOTFOUND")
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# Each test_*.c is one cmocka program. The headers here are helpers that they share.
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE minigcn_runtime PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  file(STRINGS ${source} uses_llvm REGEX "assembled\\.h|LLVM_MC|LD_LLD")
  if(uses_llvm AND NOT (LLVM_MC AND LD_LLD))
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

target_link_options(test_embedding PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
target_link_options(test_missing_patterns PRIVATE LINKER:--wrap=select_pattern,--wrap=select_conversion_pattern
                    LINKER:--wrap=select_compare_opcode,--wrap=select_nested_opcode)

# Each folder of files/ is one test, whose files lit runs.
set(LLVM_HOME /usr/lib/llvm-22 CACHE PATH "Where LLVM 22 is installed")
find_program(FILECHECK FileCheck PATHS ${LLVM_HOME}/bin NO_DEFAULT_PATH)
find_program(LIT lit PATHS ${LLVM_HOME}/bin NO_DEFAULT_PATH)
file(GLOB folders CONFIGURE_DEPENDS files/*)
list(FILTER folders EXCLUDE REGEX "(\\.py|__pycache__)$")
foreach(folder ${folders})
  get_filename_component(name ${folder} NAME)
  add_test(NAME files_${name} COMMAND ${LIT} -sv -j1 ${folder} -Dbuild=${PROJECT_BINARY_DIR}
                                      -Dllvm=${LLVM_HOME}/bin -Dsanitized=${MINIGCN_SANITIZE})
  if(NOT (LIT AND FILECHECK AND LLC AND LD_LLD))
    set_tests_properties(files_${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

script_test(folders_depend_one_way check_layers.py)
if(MINIGCN_INSTALL AND NOT MINIGCN_SANITIZE) # a client would need the sanitizers' flags
  script_test(installation_serves_clients check_install.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER})
endif()
script_test(interpreter_agrees_with_host check_operations.py host $<TARGET_FILE:minigcn-run> ${CLANG})

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/[0-9]*.ll)
foreach(example ${examples})
  get_filename_component(name ${example} NAME_WE)
  add_test(NAME example_${name} COMMAND minigcn-run -verify-machineinstrs --cases ${example})
endforeach()

# The table is walked for each family and wave size, and llvm-mc checks what we encode.
foreach(target gfx1100:32 gfx1100:64 gfx1151:32 gfx1201:32 gfx1201:64 gfx1030:32
               gfx900:64 gfx90a:64 gfx942:64 gfx950:64)
  string(REPLACE ":" ";+wavefrontsize" arguments ${target})
  string(REPLACE ":" "_wave" label ${target})
  if(NOT target STREQUAL gfx1100:32)
    add_test(NAME test_instruction_table_${label} COMMAND test_instruction_table ${arguments})
  endif()
  script_test(encodings_are_llvm_mcs_${label} check_encodings.py $<TARGET_FILE:test_instruction_table> ${LLVM_MC}
              ${arguments})
endforeach()

set(lifted switch-into-irreducible-cycle fence-waits-for-previous-trip half-pair-summed-in-loop odd-length-byte-vector
           sub-dword-kernel-arguments buffer-format-bothen-divergent sgpr-return-struct-int-float)
list(TRANSFORM lifted REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/corpus/lowering/\\0.ll")
foreach(cpu gfx1100 gfx1201 gfx1030 gfx900 gfx90a gfx942)
  script_test(llcs_objects_lift_${cpu} check_lifting.py $<TARGET_FILE:minigcn> ${LLC} ${LLVM_MC} ${cpu} ${lifted})
endforeach()

script_test(fuzzer_program check_fuzzer.py $<TARGET_FILE_DIR:minigcn-fuzz>)

# LLVM's wait and hazard passes review our finished assembly.
foreach(target gfx1100:32 gfx1100:64 gfx1151:32 gfx1201:32 gfx1030:64 gfx900:64 gfx90a:64 gfx942:64 gfx950:64)
  string(REPLACE ":" ";--mattr=+wavefrontsize" arguments ${target})
  string(REPLACE ":" "_wave" label ${target})
  script_test(llvm_finds_no_missing_wait_${label} review_waits.py $<TARGET_FILE:minigcn> ${PROJECT_SOURCE_DIR}/examples
              --llc ${LLC} --llvm-mc ${LLVM_MC} --mcpu ${arguments})
endforeach()

foreach(cpu gfx90a gfx942 gfx950)
  script_test(llvm_finds_no_mfma_hazard_${cpu} check_mfma_hazards.py $<TARGET_FILE:minigcn>
              $<TARGET_FILE:test_instruction_table> ${LLC} ${LLVM_MC} ${cpu})
endforeach()

script_test(operations_agree check_operations.py code $<TARGET_FILE:minigcn-run> -verify-machineinstrs)
script_test(operations_agree_in_wave64_unoptimised check_operations.py code $<TARGET_FILE:minigcn-run> -O0
            -mattr=+wavefrontsize64 --trials=8)
foreach(cpu gfx1201 gfx1030 gfx900 gfx942)
  script_test(operations_agree_on_${cpu} check_operations.py code $<TARGET_FILE:minigcn-run> -mcpu=${cpu} --trials=8)
endforeach()
foreach(cpu gfx90a gfx942 gfx950)
  script_test(cdna_intrinsics_compute_on_${cpu} check_cdna.py $<TARGET_FILE:minigcn-run> ${cpu} -verify-machineinstrs)
  script_test(cdna_intrinsics_compute_in_llcs_code_on_${cpu} check_cdna.py $<TARGET_FILE:minigcn-run> ${cpu} --llc ${LLC})
endforeach()
script_test(minigcn_run check_run.py $<TARGET_FILE:minigcn-run> $<TARGET_FILE:minigcn> ${CMAKE_C_COMPILER})
add_test(NAME example_function_pointer COMMAND function-pointer)
set_tests_properties(example_function_pointer PROPERTIES PASS_REGULAR_EXPRESSION "= 21\nwith 12: 4 3 2 1")

find_program(CHROMIUM NAMES chromium google-chrome)
script_test(command_line check_command_line.py $<TARGET_FILE:minigcn>)
script_test(explain_page check_explain_page.py $<TARGET_FILE:minigcn> ${CHROMIUM})
script_test(listings_are_current check_listings.py ${PROJECT_BINARY_DIR})
add_test(NAME the_worked_exercise_still_applies WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND sh -c "patch -p1 -f --dry-run < docs/course/sad.patch || patch -p1 -f -R --dry-run < docs/course/sad.patch")
target_link_libraries(test_generated_programs PRIVATE minigcn_fuzzer)

# What the fuzzer has found, reduced. Each file is compared with its IR on every target.
file(GLOB findings CONFIGURE_DEPENDS corpus/findings/*.ll)
foreach(finding ${findings})
  get_filename_component(name ${finding} NAME_WE)
  add_test(NAME finding_${name} COMMAND sh -c [[
    for flags in -O0 -O2 -mattr=+wavefrontsize64 -mcpu=gfx900 -mcpu=gfx942; do
      "$0" -verify-machineinstrs $flags --compare "$1" || exit
    done
    ! grep -q CASE: "$1" || "$0" --cases "$1"]] $<TARGET_FILE:minigcn-run> ${finding})
endforeach()

file(GLOB llc_bugs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/llc-bugs/*.ll)
foreach(example ${llc_bugs})
  get_filename_component(name ${example} NAME_WE)
  add_test(NAME example_${name} COMMAND minigcn-run -verify-machineinstrs --cases ${example})
endforeach()
