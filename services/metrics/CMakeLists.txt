find_package(OpenSSL REQUIRED)

umwelt_library(umwelt_metrics
  FOLDERS services/metrics
  USES umwelt_rules absl::statusor absl::strings Boost::headers OpenSSL::SSL
       PkgConfig::prometheus-cpp-core Threads::Threads)
target_compile_definitions(umwelt_metrics PRIVATE BOOST_ASIO_NO_DEPRECATED)
# Beast is slow to compile, so its one user is a unit of its own, which a new metric leaves alone.
set_source_files_properties(http_server.cc PROPERTIES UNITY_GROUP services_metrics_http_server)
