umwelt_tests(rules_tests
  FOLDERS tests/actors/rules/bulk tests/actors/rules/dialog tests/actors/rules/language tests/actors/rules/mind
          tests/actors/rules/perception ../core ../ground tests/actors/rules/scripting
  USES umwelt_content PkgConfig::lua5.4-c++)
