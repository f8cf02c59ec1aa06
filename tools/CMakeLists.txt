set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A program with its manual page. The arguments after `library` are more of its sources.
function(minigcn_program name purpose library)
  add_executable(${name} ${name}.c ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  add_dependencies(minigcn-products ${name})
  if(MINIGCN_INSTALL)
    install(TARGETS ${name})
  endif()
  if(MINIGCN_INSTALL AND NOT CMAKE_CROSSCOMPILING AND NOT MINIGCN_FUZZ_ENGINE)
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${name}> -DPAGE=${name}.1 -DPURPOSE=${purpose}
                               -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endfunction()

minigcn_program(minigcn "compile LLVM IR to AMD GPU code" minigcn_compiler)

# Loading libc takes longer than compiling a small kernel.
option(MINIGCN_STATIC "Link the minigcn program statically" ON)
if(MINIGCN_STATIC AND NOT MINIGCN_SANITIZE AND NOT MINIGCN_SANITIZE_THREADS AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_link_options(minigcn PRIVATE -static)
endif()

if(MINIGCN_RUNTIME)
  minigcn_program(minigcn-run "run and check AMD GPU code without a GPU" minigcn_runtime
                  run/call.c run/check.c run/report.c)
  minigcn_program(minigcn-fuzz "find wrong code in AMD GPU compilers" minigcn_fuzzer)
endif()
