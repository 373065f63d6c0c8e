// The gRPC settings of the peer port, at both ends.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>
#include <grpcpp/server.h>

#include "services/cluster/peer/options.h"
#include "umwelt/v1/cluster.grpc.pb.h"

namespace umwelt::peer {

struct Port {
  std::unique_ptr<grpc::Server> server;
  Address bound;
};

absl::StatusOr<Port> OpenPort(const Options& options, grpc::Service& service);

// Where other nodes are told to call.
absl::StatusOr<Address> Advertised(const Options& options, const Address& bound);

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CallerCredentials(const Options& options);

// It has a connection of its own, which it opens when it is first used.
std::shared_ptr<grpc::Channel> ChannelTo(
    const std::string& address, const Options& options,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials);

}  // namespace umwelt::peer
