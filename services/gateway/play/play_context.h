// What all calls of the Game service share, on the game port and the web port.
#pragma once

#include <string>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "services/gateway/accounts/accounts.h"
#include "services/gateway/play/game_service.h"
#include "services/gateway/play/player_streams.h"
#include "services/net/connection_tracker.h"
#include "services/net/throttle.h"
#include "services/net/trusted_proxies.h"
#include "services/rpc/call_limiter.h"
#include "services/rpc/concurrency_limiter.h"

namespace umwelt {

struct PlayContext {
  // Runs a task that may block: in its turn at `limiter`, or with none on one of the workers.
  void Schedule(ConcurrencyLimiter* limiter, const Caller& caller, ConcurrencyLimiter::Task task,
                ConcurrencyLimiter::Deadline deadline = ConcurrencyLimiter::Deadline::max()) {
    if (limiter != nullptr) return limiter->Post(caller.origin, std::move(task), deadline);
    boost::asio::post(workers, [task = std::move(task)] { task(absl::OkStatus()); });
  }

  const GatewayOptions& options;
  const TrustedProxies& proxies;
  WorldService& world_service;
  Meter& meter;
  Accounts& accounts;
  GameService& service;
  ConnectionTracker& connections;
  // By character, so that reconnecting does not reset the rate limit.
  Throttle commands;
  PlayerStreams players{options.max_connections};
  CallLimiter anonymous_calls{"calls that have not logged in", options.anonymous_calls, connections,
                              meter};
  boost::asio::thread_pool workers{kUnaryWorkers};
};

}  // namespace umwelt
