umwelt_tests(testing_tests FOLDERS tests/services/testing USES umwelt_testing PkgConfig::lua5.4-c++)
