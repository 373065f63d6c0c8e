umwelt_tests(play_tests FOLDERS tests/play tests/play/minds tests/play/stacks tests/play/perception ../ground
    tests/play/scripting
  USES umwelt_cluster umwelt_content)
