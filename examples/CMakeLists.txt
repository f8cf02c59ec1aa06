# The C examples, built as a client of the libraries builds them: with minigcn, or on their own against an
# installed one.
cmake_minimum_required(VERSION 3.16)
project(minigcn_examples C)
if(NOT TARGET minigcn::minigcn)
  find_package(minigcn 0.1 REQUIRED)
endif()

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE minigcn::minigcn)

add_executable(function-pointer function_pointer.c)
target_link_libraries(function-pointer PRIVATE minigcn::minigcn-runtime)
