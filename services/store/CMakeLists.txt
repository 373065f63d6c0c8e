umwelt_library(umwelt_store
  FOLDERS services/store
  USES umwelt_metrics absl::statusor PkgConfig::sqlite3 Threads::Threads)
