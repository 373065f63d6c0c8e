# Studios link this into their own programs, so it uses nothing of the server's.
umwelt_library(umwelt_client
  FOLDERS services/client
  USES umwelt_grpc_proto absl::statusor absl::strings Threads::Threads)

# `umwelt play`.
umwelt_library(umwelt_terminal
  FOLDERS services/client/terminal
  USES umwelt_client umwelt_rules PkgConfig::libedit)
