umwelt_tests(simulator_tests FOLDERS tests/loadtest/simulator USES umwelt_simulated_cluster)
target_compile_definitions(simulator_tests PRIVATE
  UMWELT_SIMULATOR="$<TARGET_FILE:simulate-cluster>")
add_dependencies(simulator_tests simulate-cluster)
