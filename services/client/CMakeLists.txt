# Studios link this into their own programs, so it uses nothing of the server's.
umwelt_library(umwelt_client
  FOLDERS services/client
  USES umwelt_grpc_proto absl::statusor absl::strings Threads::Threads)
