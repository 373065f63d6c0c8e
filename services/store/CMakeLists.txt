umwelt_library(umwelt_store
  FOLDERS services/store ./core ./sqlite services/store/postgres
  USES umwelt_system PkgConfig::libpq PkgConfig::sqlite3 Threads::Threads)
