find_package(benchmark REQUIRED)

add_executable(benchmarks EXCLUDE_FROM_ALL)
umwelt_sources(benchmarks loadtest/benchmarks)
target_link_libraries(benchmarks PRIVATE umwelt_rules benchmark::benchmark)
