find_package(OpenSSL REQUIRED)

umwelt_library(umwelt_gateway
  FOLDERS services/gateway
  USES umwelt_client umwelt_metrics umwelt_store absl::strings PkgConfig::libsodium OpenSSL::Crypto
       ${GRPC_REFLECTION} PkgConfig::grpc++)
