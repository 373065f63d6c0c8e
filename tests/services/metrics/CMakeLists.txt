umwelt_tests(metrics_tests FOLDERS tests/services/metrics USES umwelt_metrics PkgConfig::cpp-httplib)
