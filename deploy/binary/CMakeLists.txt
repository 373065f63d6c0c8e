add_executable(umwelt)
umwelt_sources(umwelt deploy/binary)
target_link_libraries(umwelt PRIVATE umwelt_cli umwelt_load_command absl::synchronization)
umwelt_program(umwelt)
