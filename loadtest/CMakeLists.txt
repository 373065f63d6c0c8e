# Real servers and databases as child processes, for drills, benchmarks and tests.
umwelt_library(umwelt_harness FOLDERS loadtest/harness)
target_compile_definitions(umwelt_harness PRIVATE UMWELT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  UMWELT_PROGRAM="$<TARGET_FILE:umwelt>")
umwelt_library(umwelt_private_postgres FOLDERS loadtest/harness/postgres USES PkgConfig::libpq)

# Bots know only the public protocol.
umwelt_library(umwelt_bots FOLDERS loadtest/bots USES umwelt_client fmt::fmt)

add_executable(drill)
umwelt_sources(drill loadtest/drills)
target_link_libraries(drill PRIVATE umwelt_bots umwelt_admin_client umwelt_private_postgres
  umwelt_harness PkgConfig::cpp-httplib)
# It spends its time waiting.
target_compile_options(drill PRIVATE -O0)
add_dependencies(drill umwelt)

umwelt_library(umwelt_references FOLDERS loadtest/references USES umwelt_swarm)

add_executable(bench)
umwelt_sources(bench loadtest/bench)
target_link_libraries(bench PRIVATE umwelt_references umwelt_private_postgres umwelt_harness
  absl::synchronization PkgConfig::cpp-httplib)
umwelt_program(bench)
add_dependencies(bench umwelt)

add_executable(ecology)
umwelt_sources(ecology loadtest/ecology)
target_compile_definitions(ecology PRIVATE UMWELT_SAMPLE="${PROJECT_SOURCE_DIR}/deploy/worlds/sample")
target_link_libraries(ecology PRIVATE umwelt_cluster umwelt_content)
