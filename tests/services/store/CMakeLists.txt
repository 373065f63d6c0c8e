umwelt_tests(store_tests FOLDERS tests/services/store tests/services/store/postgres
  USES umwelt_simulated_database umwelt_private_postgres)
