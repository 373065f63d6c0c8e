umwelt_library(umwelt_content
  FOLDERS services/content ./files ./yaml ./definitions ./generator
          services/content/circle ./source
          services/content/mind
  USES umwelt_rules absl::statusor absl::strings PkgConfig::yaml-cpp)

add_subdirectory(starter)
