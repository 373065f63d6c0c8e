umwelt_tests(gateway_tests FOLDERS tests/services/gateway ../net ../rpc
  USES umwelt_admin_client PkgConfig::cpp-httplib)
add_dependencies(gateway_tests umwelt)
target_compile_definitions(gateway_tests PRIVATE UMWELT_BINARY="$<TARGET_FILE:umwelt>")
