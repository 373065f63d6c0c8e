# Bots know only the public protocol.
umwelt_library(umwelt_bots FOLDERS loadtest/bots USES umwelt_client fmt::fmt)

add_executable(drill)
umwelt_sources(drill loadtest/drills)
target_link_libraries(drill PRIVATE umwelt_bots umwelt_gateway umwelt_private_postgres
  umwelt_test_support PkgConfig::cpp-httplib)
# It spends its time waiting.
target_compile_options(drill PRIVATE -O0)
add_dependencies(drill umwelt)

umwelt_library(umwelt_references FOLDERS loadtest/references USES umwelt_swarm)

add_executable(bench)
umwelt_sources(bench loadtest/bench)
target_link_libraries(bench PRIVATE umwelt_references umwelt_private_postgres umwelt_test_support
  absl::synchronization PkgConfig::cpp-httplib)
umwelt_program(bench)
add_dependencies(bench umwelt)

add_executable(ecology)
umwelt_sources(ecology loadtest/ecology)
target_compile_definitions(ecology PRIVATE UMWELT_SAMPLE="${PROJECT_SOURCE_DIR}/deploy/worlds/sample")
target_link_libraries(ecology PRIVATE umwelt_cluster umwelt_content)
