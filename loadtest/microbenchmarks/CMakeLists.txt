find_package(benchmark REQUIRED)

add_executable(benchmarks EXCLUDE_FROM_ALL)
umwelt_sources(benchmarks loadtest/microbenchmarks)
target_link_libraries(benchmarks PRIVATE umwelt_rules benchmark::benchmark)

add_executable(script_benchmarks EXCLUDE_FROM_ALL)
umwelt_sources(script_benchmarks loadtest/microbenchmarks/scripts)
target_link_libraries(script_benchmarks PRIVATE umwelt_content benchmark::benchmark)
target_compile_definitions(script_benchmarks
  PRIVATE UMWELT_BENCHMARK_WORLD="${CMAKE_CURRENT_SOURCE_DIR}/scripts/world")
add_dependencies(benchmarks script_benchmarks)
