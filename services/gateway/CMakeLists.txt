umwelt_library(umwelt_gateway
  FOLDERS services/gateway ./accounts ./admin ./play
  USES umwelt_rpc umwelt_store ${GRPC_REFLECTION})
