umwelt_tests(store_tests FOLDERS tests/services/store USES umwelt_store)
