umwelt_library(umwelt_store
  FOLDERS services/store services/store/postgres
  USES umwelt_metrics absl::statusor PkgConfig::libpq PkgConfig::sqlite3 Threads::Threads)
