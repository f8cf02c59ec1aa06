file(GLOB sources CONFIGURE_DEPENDS *.c generator/*.c reducer/*.c)
add_library(minigcn_fuzzer STATIC ${sources})
target_link_libraries(minigcn_fuzzer PUBLIC minigcn_runtime)
