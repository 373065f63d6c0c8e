umwelt_library(umwelt_content
  FOLDERS services/content services/content/circle services/content/mind
  USES umwelt_rules absl::statusor absl::strings PkgConfig::yaml-cpp)

add_subdirectory(starter)
