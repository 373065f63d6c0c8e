umwelt_tests(client_tests FOLDERS tests/services/client USES umwelt_terminal)
add_dependencies(client_tests umwelt)
target_compile_definitions(client_tests PRIVATE UMWELT_PROGRAM="$<TARGET_FILE:umwelt>")
