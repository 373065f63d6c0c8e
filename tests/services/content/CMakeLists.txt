umwelt_tests(content_tests
  FOLDERS tests/services/content tests/services/content/circle tests/services/content/starter
          tests/services/content/tiled
  USES umwelt_content umwelt_starter)
