umwelt_tests(content_tests
  FOLDERS tests/services/content tests/services/content/circle
  USES umwelt_content)
