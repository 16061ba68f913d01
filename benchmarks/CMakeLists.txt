find_package(benchmark REQUIRED)
file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cc)
add_executable(pgstatsim_benchmarks ${benchmark_sources})
target_link_libraries(pgstatsim_benchmarks PRIVATE pgstatsim benchmark::benchmark_main)
