find_package(OpenSSL REQUIRED)

umwelt_library(umwelt_rpc
  FOLDERS services/rpc
  USES umwelt_client umwelt_system PkgConfig::libsodium OpenSSL::Crypto PkgConfig::grpc++)
