// One gRPC service on one port, with reflection and health checks.
#pragma once

#include <memory>

#include <absl/status/status.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "services/gateway/service.h"
#include "services/metrics/address.h"

namespace umwelt {

class Listener {
 public:
  Listener();
  ~Listener() { Close(); }

  // Before Open, for a service that has a streaming method.
  std::unique_ptr<grpc::ServerCompletionQueue> AddQueue() { return builder_->AddCompletionQueue(); }

  absl::Status Open(Service& service, const Address& address,
                    const std::shared_ptr<grpc::ServerCredentials>& credentials);

  const Address& address() const { return address_; }

  void SetServing(bool serving);

  // Gives open calls a moment, cancels them, and waits for their handlers to return.
  void Close();

 private:
  std::unique_ptr<grpc::ServerBuilder> builder_;
  Address address_{};
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace umwelt
