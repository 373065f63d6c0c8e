add_executable(umwelt)
umwelt_sources(umwelt services/cli)
target_compile_definitions(umwelt PRIVATE UMWELT_VERSION="${PROJECT_VERSION}")
target_link_libraries(umwelt PRIVATE umwelt_content umwelt_gateway umwelt_member umwelt_terminal
  umwelt_starter umwelt_swarm absl::synchronization)
umwelt_program(umwelt)
