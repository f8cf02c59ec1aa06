add_executable(simulator-speed EXCLUDE_FROM_ALL simulator_speed.c)
target_link_libraries(simulator-speed PRIVATE minigcn_runtime)

add_executable(fuzz-speed EXCLUDE_FROM_ALL fuzz_speed.c)
target_link_libraries(fuzz-speed PRIVATE minigcn_fuzzer)

add_executable(checker-mutation EXCLUDE_FROM_ALL
  mutation/main.c mutation/faults.c mutation/harmless.c mutation/timing.c
  mutation/terms.c mutation/symbolic.c mutation/effects.c mutation/proof.c)
target_link_libraries(checker-mutation PRIVATE minigcn_runtime z3)
