// Accepts a gRPC port's connections. The library's own loop takes the descriptors that the store
// needs, and stops permanently the first time that none is free.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <thread>

#include <absl/status/statusor.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "actors/meter.h"
#include "actors/platform/clock.h"
#include "services/net/address.h"
#include "services/net/connection_tracker.h"
#include "services/net/socket.h"

namespace umwelt {

// For every port. Requests are never decompressed, and until the server reads a call, its client
// can send only one window of 64 kB.
void LimitBuffering(grpc::ServerBuilder& builder);

// For the admin and peer ports, whose callers show a secret in their first call.
ClientLimits PrivatePortLimits();

// When descriptors run short, closes anonymous connections, or else refuses new ones.
class Acceptor {
 public:
  struct Options {
    Address address;
    std::shared_ptr<grpc::ServerCredentials> credentials;
    // Descriptors left for the rest of the process. Scaled down if its limit is under 1,024.
    int reserve = 0;
    // How long what has been sent may stay unacknowledged.
    Millis send_timeout{};
    // Applies LimitRequestSize.
    bool small_requests = true;
  };

  // Builds and starts `server`, which must outlast the acceptor.
  static absl::StatusOr<std::unique_ptr<Acceptor>> Start(Options options,
                                                         grpc::ServerBuilder& builder,
                                                         std::unique_ptr<grpc::Server>& server,
                                                         ConnectionTracker& connections,
                                                         Meter& meter);
  ~Acceptor() { Stop(); }

  // Frees the port. Accepted connections stay open.
  void Stop();

  // With the port that was bound.
  const Address& address() const { return listening_.address; }

  // Why a new connection would be refused, if it would.
  absl::Status Readiness() const;

 private:
  using Handler = grpc::experimental::ExternalConnectionAcceptor;

  Acceptor(Options options, ListeningSockets listening, std::unique_ptr<Handler> handler,
           ConnectionTracker& connections, Meter& meter);

  void Run(const std::stop_token& stop);
  void Accept(int listener);
  void HandOver(int listener, int fd, const sockaddr_storage& peer);
  bool HasFreeDescriptor() const;

  const Options options_;
  const ListeningSockets listening_;
  const std::unique_ptr<Handler> handler_;
  ConnectionTracker& connections_;
  Meter& meter_;
  // When descriptors were last short. Reset once the end of the shortage is logged.
  std::optional<Instant> last_shortage_;
  std::jthread thread_;
};

}  // namespace umwelt
