find_package(nlohmann_json REQUIRED)

umwelt_library(umwelt_system
  FOLDERS services/system ../logging ../net
  USES umwelt_platform absl::statusor absl::strings Boost::headers Threads::Threads)
target_compile_definitions(umwelt_system PUBLIC BOOST_ASIO_NO_DEPRECATED)
target_link_libraries(umwelt_system PRIVATE nlohmann_json::nlohmann_json)
