set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(minigcn minigcn.c)
target_link_libraries(minigcn PRIVATE minigcn_compiler)

# Loading libc takes longer than compiling a small kernel.
option(MINIGCN_STATIC "Link the minigcn program statically" ON)
if(MINIGCN_STATIC AND NOT MINIGCN_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_link_options(minigcn PRIVATE -static)
endif()

add_executable(minigcn-run minigcn-run.c run/call.c run/check.c run/report.c)
target_link_libraries(minigcn-run PRIVATE minigcn_runtime)

add_executable(minigcn-fuzz minigcn-fuzz.c)
target_link_libraries(minigcn-fuzz PRIVATE minigcn_fuzzer)
