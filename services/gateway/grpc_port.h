// One gRPC service on one port, with reflection and health checks.
#pragma once

#include <functional>
#include <memory>

#include <absl/status/status.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "actors/meter.h"
#include "services/gateway/config/options.h"
#include "services/net/address.h"
#include "services/net/connection_tracker.h"
#include "services/net/trusted_proxies.h"
#include "services/rpc/call_limiter.h"
#include "services/rpc/grpc_server.h"
#include "services/rpc/service.h"
#include "services/system/ticker.h"

namespace umwelt {

class GrpcPort {
 public:
  // `serving` is what health checks answer.
  GrpcPort(Service& service, ConnectionTracker& connections, const TrustedProxies& proxies,
           const GatewayOptions& options, Meter& meter, const std::function<bool()>& serving);
  ~GrpcPort();

  // Before Open, for a service that is polled.
  std::unique_ptr<grpc::ServerCompletionQueue> AddQueue() { return builder_->AddCompletionQueue(); }

  // Before Open, for a quiet port in a process that has a busy one. gRPC has all sockets in one
  // epoll set, on which waiting threads take turns. The callback API's threads took a node from 0.8
  // context switches a frame to 1.8 (600 players, 2 cores; CPU time was within noise). So this port
  // is served by threads that wait anyway, and polled at intervals in case none does.
  void PollRarely() { idle_queue_ = AddQueue(); }

  // See Acceptor::Options.
  absl::Status Open(const Address& address,
                    const std::shared_ptr<grpc::ServerCredentials>& credentials, int reserve);

  const Service& health() const { return health_; }
  const Address& address() const { return acceptor_->address(); }

  // After Open. See Acceptor.
  absl::Status Readiness() const { return acceptor_->Readiness(); }

  // Gives open calls a moment, cancels them, and waits for their handlers to return.
  void Close();

 private:
  ConnectionTracker& connections_;
  Meter& meter_;
  CallLimiter stalled_calls_;
  Service health_;
  std::unique_ptr<grpc::ServerBuilder> builder_;
  std::unique_ptr<grpc::ServerCompletionQueue> idle_queue_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Acceptor> acceptor_;
  Ticker idle_ticker_;
};

}  // namespace umwelt
