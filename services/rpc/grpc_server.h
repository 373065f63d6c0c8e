// Starts a gRPC server behind an Acceptor. The library's own loop takes the descriptors that the
// store needs, and stops permanently the first time that none is free.
#pragma once

#include <memory>

#include <absl/status/statusor.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "services/net/acceptor.h"

namespace umwelt {

// For every port. Requests are never decompressed, and until the server reads a call, its client
// can send only one window of 64 kB.
void LimitBuffering(grpc::ServerBuilder& builder);

struct GrpcServerOptions {
  Address address;
  std::shared_ptr<grpc::ServerCredentials> credentials;
  Acceptor::Options acceptor;
  // Applies LimitRequestSize.
  bool small_requests = true;
};

// Builds and starts `server`, which must outlast the acceptor.
absl::StatusOr<std::unique_ptr<Acceptor>> StartGrpcServer(const GrpcServerOptions& options,
                                                          grpc::ServerBuilder& builder,
                                                          std::unique_ptr<grpc::Server>& server,
                                                          ConnectionTracker& connections,
                                                          Meter& meter);

}  // namespace umwelt
