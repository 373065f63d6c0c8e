umwelt_tests(bulk_tests FOLDERS tests/actors/rules/bulk USES umwelt_rules)
