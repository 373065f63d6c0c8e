add_executable(umwelt)
umwelt_sources(umwelt services/cli)
target_compile_definitions(umwelt PRIVATE UMWELT_VERSION="${PROJECT_VERSION}")
target_link_libraries(umwelt PRIVATE absl::status absl::synchronization)
# Nothing here is hot, and CLI11 is slow to optimize.
target_compile_options(umwelt PRIVATE -O0)
foreach(service client cluster content gateway metrics store)
  target_link_libraries(umwelt PRIVATE $<TARGET_NAME_IF_EXISTS:umwelt_${service}>)
endforeach()
