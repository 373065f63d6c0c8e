# Real servers and databases as child processes, for drills, benchmarks and tests.
umwelt_library(umwelt_harness FOLDERS loadtest/harness)
target_compile_definitions(umwelt_harness PRIVATE UMWELT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  UMWELT_PROGRAM="$<TARGET_FILE:umwelt>")
umwelt_library(umwelt_private_postgres FOLDERS loadtest/harness/postgres USES PkgConfig::libpq)
umwelt_library(umwelt_node_process FOLDERS loadtest/harness/node
  USES umwelt_harness umwelt_proto absl::statusor PkgConfig::cpp-httplib)

add_executable(drill)
umwelt_sources(drill loadtest/drills)
target_link_libraries(drill PRIVATE umwelt_trading umwelt_node_process umwelt_private_postgres
  Boost::headers)
# It spends its time waiting. With -fsanitize=thread, GCC warns of the memory fences in Asio.
target_compile_options(drill PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
add_dependencies(drill umwelt)

# The contract tests use the stand-in for the database too.
umwelt_library(umwelt_simulated_database FOLDERS loadtest/simulator/database USES umwelt_member)
find_package(Boost 1.81 REQUIRED COMPONENTS context)
umwelt_library(umwelt_simulated_cluster FOLDERS loadtest/simulator/machines ../cluster ../bots
  USES umwelt_simulated_database umwelt_trading Boost::context)
add_executable(simulate-cluster)
umwelt_sources(simulate-cluster loadtest/simulator)
target_link_libraries(simulate-cluster PRIVATE umwelt_simulated_cluster umwelt_content umwelt_harness)
umwelt_program(simulate-cluster)

umwelt_library(umwelt_baselines FOLDERS loadtest/baselines USES umwelt_scenarios)

add_executable(bench)
umwelt_sources(bench loadtest/bench)
target_link_libraries(bench PRIVATE umwelt_baselines umwelt_reports umwelt_node_process
  umwelt_private_postgres absl::synchronization)
umwelt_program(bench)
add_dependencies(bench umwelt)

add_executable(ecology)
umwelt_sources(ecology loadtest/ecology)
target_compile_definitions(ecology PRIVATE UMWELT_SAMPLE="${PROJECT_SOURCE_DIR}/deploy/worlds/sample")
target_link_libraries(ecology PRIVATE umwelt_cluster umwelt_content)
