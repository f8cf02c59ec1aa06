# Each test_*.c is one cmocka program. The other C files here are helpers that they share.
find_program(LLVM_MC NAMES llvm-mc-22 llvm-mc REQUIRED)
add_compile_definitions(LLVM_MC="${LLVM_MC}")
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE minigcn_runtime PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(CLANG NAMES clang-22 clang REQUIRED)
add_test(NAME interpreter_agrees_with_host
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_operations.py host $<TARGET_FILE:minigcn-run> ${CLANG})

# The table is walked for each family and wave size, and llvm-mc checks what we encode.
foreach(target gfx1100:32 gfx1100:64 gfx900:64 gfx942:64)
  string(REPLACE ":" ";+wavefrontsize" arguments ${target})
  string(REPLACE ":" "_wave" label ${target})
  if(NOT target STREQUAL gfx1100:32)
    add_test(NAME test_instruction_table_${label} COMMAND test_instruction_table ${arguments})
  endif()
  add_test(NAME encodings_are_llvm_mcs_${label}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_encodings.py
                   $<TARGET_FILE:test_instruction_table> ${LLVM_MC} ${arguments})
endforeach()
