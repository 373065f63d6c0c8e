umwelt_tests(metrics_tests FOLDERS tests/services/metrics ../logging ../http
  USES umwelt_http umwelt_metrics PkgConfig::cpp-httplib)
