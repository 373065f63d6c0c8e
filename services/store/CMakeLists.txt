find_package(SQLiteCpp REQUIRED)

umwelt_library(umwelt_store
  FOLDERS services/store ./core ./sqlite services/store/postgres
  USES umwelt_system PkgConfig::libpq Threads::Threads)
target_link_libraries(umwelt_store PRIVATE SQLiteCpp)
