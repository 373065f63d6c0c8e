umwelt_library(umwelt_rules
  FOLDERS actors/rules/language ../core
          actors/rules/bulk ../ground
          actors/rules/dialog
          actors/rules/perception ../stimuli
          actors/rules/narration
          actors/rules/entity ../commands ../percepts
          actors/rules/relay
          actors/rules/mind ./state
          actors/rules/mind/loops ../..
          actors/rules/place ./state ./stimuli ./context ./exits ./life ./travel ./borders
          actors/rules/verbs
          actors/rules/scripting ./lua
  USES umwelt_proto absl::flat_hash_map absl::function_ref absl::inlined_vector fmt::fmt PkgConfig::icu-i18n PkgConfig::icu-uc)
# The plain build of Lua raises errors by longjmp, which would skip our destructors.
target_link_libraries(umwelt_rules PRIVATE PkgConfig::lua5.4-c++)

umwelt_library(umwelt_platform FOLDERS actors/platform USES umwelt_rules Threads::Threads)

umwelt_library(umwelt_actors FOLDERS actors USES umwelt_platform)
target_link_libraries(umwelt_actors PRIVATE ${CAF_CORE})
