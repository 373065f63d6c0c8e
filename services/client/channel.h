// A connection to a node.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

namespace grpc {
class Channel;
class ChannelCredentials;
class Status;
}  // namespace grpc

namespace umwelt {

struct Endpoint {
  // host:port. With no host, as in ":7700" or "7700", it is 127.0.0.1.
  std::string address;
  bool tls = false;
  // A PEM file of the authorities to trust in place of the system's. It implies `tls`.
  std::string tls_ca;
};

// TLS or plain text, as the endpoint says.
absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(const Endpoint& endpoint);

// Makes a channel with a connection of its own, which it opens whenever one is needed.
absl::StatusOr<std::shared_ptr<grpc::Channel>> NewChannel(const Endpoint& endpoint);

// Makes a channel and waits for it to connect. UNAVAILABLE, within a few seconds, if no server
// answers.
absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const Endpoint& endpoint);

absl::Status FromGrpc(const grpc::Status& status);

// Returns whether the channel connected. Allows a second try, because gRPC 1.51 sometimes fails a
// good connection with a stray errno ("No such file or directory").
bool AwaitConnection(grpc::Channel& channel);

}  // namespace umwelt
