umwelt_tests(play_tests FOLDERS tests/play USES umwelt_cluster umwelt_content)
