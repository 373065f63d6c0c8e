#include "services/rpc/grpc_server.h"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "services/rpc/request_size_limit.h"

namespace umwelt {

void LimitBuffering(grpc::ServerBuilder& builder) {
  // gRPC decompresses a whole message before it checks the size, even for a call that it has
  // refused, if the message has already arrived.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // Probing for bandwidth would widen the window to megabytes, and costs pings.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
}

absl::StatusOr<std::unique_ptr<Acceptor>> StartGrpcServer(const GrpcServerOptions& options,
                                                          grpc::ServerBuilder& builder,
                                                          std::unique_ptr<grpc::Server>& server,
                                                          ConnectionTracker& connections,
                                                          Meter& meter) {
  using Intake = grpc::experimental::ExternalConnectionAcceptor;
  absl::StatusOr<ListeningSockets> listening = ListenOn(options.address);
  if (!listening.ok()) return listening.status();
  const std::shared_ptr<Intake> intake = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, options.credentials);
  server = builder.BuildAndStart();
  if (!server) {
    return absl::UnavailableError(fmt::format("cannot listen on {}: gRPC refused the certificate",
                                              options.address.ToString()));
  }
  const auto hand_over = [intake, small_requests = options.small_requests](
                             int listener, UniqueFd fd, const std::string& /*peer*/) {
    if (small_requests) LimitRequestSize(fd.get());
    Intake::NewConnectionParameters connection{.listener_fd = listener, .fd = fd.Release()};
    intake->HandleNewConnection(&connection);
  };
  return std::make_unique<Acceptor>(*std::move(listening), options.acceptor, hand_over, connections,
                                    meter);
}

}  // namespace umwelt
