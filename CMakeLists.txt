cmake_minimum_required(VERSION 3.24)
project(pgstatsim VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  find_package(GTest QUIET)
endif()
option(PGSTATSIM_TESTS "Build the C++ tests (needs GoogleTest)" ${GTest_FOUND})
option(PGSTATSIM_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(PGSTATSIM_PYTHON "Build the Python module (needs pybind11)" OFF)
option(PGSTATSIM_WERROR "Treat compiler warnings as errors" OFF)
set(PGSTATSIM_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
# Most of a file's compile time is in its headers, so several files are compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${PGSTATSIM_WERROR}>:-Werror>)
# GCC takes a coroutine's placement new and its sized delete for a mismatch.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)

if(PGSTATSIM_SANITIZE)
  add_compile_options(-fsanitize=${PGSTATSIM_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PGSTATSIM_SANITIZE})
endif()

include(cmake/dependencies.cmake)
include(cmake/embed_machines.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cc sim/*.cc workloads/*.cc models/*.cc
  analysis/*.cc)
add_library(pgstatsim STATIC ${sources} ${embedded_machines})
add_library(pgstatsim::pgstatsim ALIAS pgstatsim)
target_compile_features(pgstatsim PUBLIC cxx_std_20)
target_include_directories(pgstatsim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(pgstatsim SYSTEM PUBLIC $<BUILD_INTERFACE:${PGSTATSIM_BOOST_INCLUDE_DIR}>)
target_include_directories(pgstatsim SYSTEM PRIVATE ${PGSTATSIM_EIGEN_INCLUDE_DIR}
  ${PGSTATSIM_JSON_INCLUDE_DIR})
target_link_libraries(pgstatsim PUBLIC Threads::Threads)
include(cmake/install.cmake)

if(PGSTATSIM_PYTHON)
  add_subdirectory(probes)
  add_subdirectory(pybind)
endif()
if(PGSTATSIM_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
if(PGSTATSIM_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
