umwelt_tests(store_tests FOLDERS tests/services/store tests/services/store/postgres
  USES umwelt_store umwelt_private_postgres)
