# A project of a user's, which knows only the installed library.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

find_package(pgstatsim 0.1 REQUIRED)
add_executable(consumer consumer.cc)
target_link_libraries(consumer PRIVATE pgstatsim::pgstatsim)
