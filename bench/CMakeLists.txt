add_executable(simulator-speed EXCLUDE_FROM_ALL simulator_speed.c)
target_link_libraries(simulator-speed PRIVATE minigcn_runtime)

add_executable(fuzz-speed EXCLUDE_FROM_ALL fuzz_speed.c)
target_link_libraries(fuzz-speed PRIVATE minigcn_fuzzer)
