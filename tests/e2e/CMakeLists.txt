umwelt_tests(e2e_tests FOLDERS tests/e2e
  USES umwelt_client fmt::fmt PkgConfig::cpp-httplib Threads::Threads)
add_dependencies(e2e_tests umwelt)
