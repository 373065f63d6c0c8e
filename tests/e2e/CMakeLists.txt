umwelt_tests(e2e_tests FOLDERS tests/e2e tests/e2e/cluster tests/e2e/observatory
    tests/e2e/released
  USES umwelt_trading umwelt_private_postgres umwelt_store fmt::fmt PkgConfig::cpp-httplib Threads::Threads)
add_dependencies(e2e_tests umwelt)
