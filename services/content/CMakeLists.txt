umwelt_library(umwelt_content
  FOLDERS services/content services/content/circle
  USES umwelt_rules absl::statusor absl::strings PkgConfig::yaml-cpp)
