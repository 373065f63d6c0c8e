umwelt_library(umwelt_rules
  FOLDERS actors/rules/language actors/rules/mind
  USES umwelt_proto fmt::fmt)
