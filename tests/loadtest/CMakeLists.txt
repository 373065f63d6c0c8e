umwelt_tests(loadtest_tests FOLDERS tests/loadtest
  USES umwelt_node_process umwelt_reports umwelt_scenarios umwelt_trading)
target_compile_definitions(loadtest_tests PRIVATE UMWELT_BENCH="$<TARGET_FILE:bench>")
add_dependencies(loadtest_tests bench)

# The short drills. `./dev drill` has the rest.
foreach(name scale one-crossing freeze stall cut-peers restart-database kill-primary database-back
    silent-host reload one-reload-failure kick economy)
  add_test(NAME Drill.${name} COMMAND drill --untimed ${name})
  set_tests_properties(Drill.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

# The sample's kinds, as the benchmark judges them. Its verdict on the heap is left to the benchmark.
add_test(NAME Ecology.FindsNoFaultInTheSamplesFoodWeb COMMAND ecology --hours 3 --seeds 1)
set_tests_properties(Ecology.FindsNoFaultInTheSamplesFoodWeb PROPERTIES TIMEOUT 300
  PASS_REGULAR_EXPRESSION "clover.*fox.*rabbit" FAIL_REGULAR_EXPRESSION "[0-9] +IT ")
