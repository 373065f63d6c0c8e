// One gRPC service on one port, with reflection and health checks.
#pragma once

#include <memory>
#include <thread>

#include <absl/status/statusor.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "services/gateway/health_service.h"
#include "services/gateway/service.h"
#include "services/metrics/address.h"

namespace umwelt {

// Starts `server` on one port. Gives the address with the port that was bound, or why none was.
absl::StatusOr<Address> StartServer(grpc::ServerBuilder& builder, const Address& address,
                                    const std::shared_ptr<grpc::ServerCredentials>& credentials,
                                    std::unique_ptr<grpc::Server>& server);

class Listener {
 public:
  explicit Listener(Service& service);
  ~Listener();

  // Before Open, for a service that has a streaming method.
  std::unique_ptr<grpc::ServerCompletionQueue> AddQueue() { return builder_->AddCompletionQueue(); }

  // Before Open, for a port that is seldom used in a process that has a busy one. gRPC watches all
  // of a process's sockets in one epoll set, and threads that wait on it take turns, so a thread
  // waiting for this port would make every frame of the other dearer. Instead this port is served
  // by whoever else is waiting, and polled now and then in case nobody is.
  void LeaveSocketsToOthers() { idle_queue_ = AddQueue(); }

  absl::Status Open(const Address& address,
                    const std::shared_ptr<grpc::ServerCredentials>& credentials);

  const Address& address() const { return address_; }

  void SetServing(bool serving) { health_.SetServing(serving); }

  // Gives open calls a moment, cancels them, and waits for their handlers to return.
  void Close();

 private:
  HealthService health_;
  std::unique_ptr<grpc::ServerBuilder> builder_;
  Address address_{};
  std::unique_ptr<grpc::ServerCompletionQueue> idle_queue_;
  std::unique_ptr<grpc::Server> server_;
  std::jthread idle_poller_;
};

}  // namespace umwelt
