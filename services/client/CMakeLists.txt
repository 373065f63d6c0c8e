# Studios link this into their own programs, so it uses nothing of the server's. Its public headers
# are installed in another folder, so they include each other by their bare names.
umwelt_library(umwelt_client
  FOLDERS services/client
  USES umwelt_grpc_proto absl::statusor absl::strings Threads::Threads)
umwelt_embeddable(umwelt_client)

# The caller of the Admin service.
umwelt_library(umwelt_admin_client FOLDERS services/client/admin USES umwelt_gateway)

# `umwelt play`.
umwelt_library(umwelt_terminal
  FOLDERS services/client/terminal
  USES umwelt_client umwelt_rules PkgConfig::libedit)

# The client for browsers, which the binary carries.
add_subdirectory(page)
