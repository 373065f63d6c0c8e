// Bounds the calls that are waiting for their clients.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>

#include "actors/meter.h"
#include "actors/platform/clock.h"
#include "services/net/client_limits.h"
#include "services/net/connection_tracker.h"
#include "services/net/eviction_list.h"
#include "services/net/trusted_proxies.h"
#include "services/rpc/caller.h"

namespace umwelt {

Caller CallerOf(const grpc::ServerContextBase& call, const TrustedProxies& proxies);
bool CameThroughProxy(const grpc::ServerContextBase& call);

// From any thread.
void EndCall(grpc_call* call, const absl::Status& status);
// Ends the call with DEADLINE_EXCEEDED, and frees the part of its request that has arrived.
void EndForLateRequest(grpc::ServerContextBase& call, Millis timeout);

class CallLimiter {
 public:
  // `what` is for logs and for the client, as in "calls that have not logged in".
  CallLimiter(const std::string& what, ClientLimits limits, ConnectionTracker& connections,
              Meter& meter);

  // While the ticket lasts, `end` may be called with RESOURCE_EXHAUSTED, to make room for others.
  // It is called on any thread, and must neither block nor destroy a ticket.
  [[nodiscard]] std::unique_ptr<EvictionList::Ticket> Add(
      const Caller& caller, std::function<void(const absl::Status&)> end);
  [[nodiscard]] std::unique_ptr<EvictionList::Ticket> Add(const Caller& caller,
                                                          grpc::ServerContextBase& call);

  // Adds every blocking call, reflection included, while it waits for a request or for its response
  // to be read. The calls of `polled_services` add themselves. A call's first request must come
  // within `request_timeout`.
  void LimitBlockingCalls(grpc::ServerBuilder& builder, const TrustedProxies& proxies,
                          Millis request_timeout, std::set<std::string> polled_services);

 private:
  const absl::Status refusal_;
  const size_t max_unfinished_;
  ConnectionTracker& connections_;
  EvictionList calls_;
};

}  // namespace umwelt
