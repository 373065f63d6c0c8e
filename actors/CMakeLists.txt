umwelt_library(umwelt_rules
  FOLDERS actors/rules actors/rules/bulk actors/rules/dialog actors/rules/entity
          actors/rules/language actors/rules/mind actors/rules/mind/loops actors/rules/perception
          actors/rules/place actors/rules/relay actors/rules/scripting actors/rules/verbs
  USES umwelt_proto fmt::fmt PkgConfig::icu-i18n PkgConfig::icu-uc)
# The plain build of Lua raises errors by longjmp, which would skip our destructors.
target_link_libraries(umwelt_rules PRIVATE PkgConfig::lua5.4-c++)

umwelt_library(umwelt_actors FOLDERS actors USES umwelt_rules)
target_link_libraries(umwelt_actors PRIVATE ${CAF_CORE} Threads::Threads)
