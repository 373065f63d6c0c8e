umwelt_library(umwelt_metrics
  FOLDERS services/metrics USES umwelt_system PkgConfig::prometheus-cpp-core)
