umwelt_tests(threading_tests FOLDERS tests/actors USES umwelt_actors ${CAF_CORE})
