umwelt_library(umwelt_metrics
  FOLDERS services/metrics
  USES umwelt_rules absl::statusor spdlog::spdlog PkgConfig::prometheus-cpp-core
       PkgConfig::cpp-httplib)
