// The gRPC settings of the peer port, at both ends.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/server.h>

#include "actors/meter.h"
#include "services/cluster/mesh/options.h"
#include "services/net/connection_tracker.h"
#include "services/rpc/grpc_server.h"
#include "umwelt/v1/cluster.grpc.pb.h"

namespace umwelt::peer {

struct Port {
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<Acceptor> acceptor;
};

// Messages may be large, so the service must check the secret before it reads one.
absl::StatusOr<Port> OpenPort(const Options& options, grpc::Service& service,
                              ConnectionTracker& connections, Meter& meter);

// Where other nodes are told to call.
absl::StatusOr<Address> Advertised(const Options& options, const Address& bound);

// The channel has its own connection, which it opens on first use.
std::shared_ptr<grpc::Channel> ChannelTo(
    const std::string& address, const Options& options,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials);

}  // namespace umwelt::peer
