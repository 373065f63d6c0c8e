// The connections to a port, or to several that share their limits.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "actors/meter.h"
#include "services/net/client_limits.h"
#include "services/net/eviction_list.h"
#include "services/net/socket.h"
#include "services/net/trusted_proxies.h"

namespace umwelt {

// A connection is anonymous, and may be closed to make room, unless it is pinned. `peer` identifies
// it, as in ServerContext::peer. Safe to call from any thread.
class ConnectionTracker {
 public:
  // `port` names the port in logs.
  ConnectionTracker(const std::string& port, ClientLimits anonymous, TrustedProxies proxies,
                    Meter& meter);

  void Add(int fd, const std::string& peer);

  // Pins the connection until the result is destroyed.
  [[nodiscard]] std::shared_ptr<void> Pin(const std::string& peer);
  // Pins it permanently, for a caller who has shown a secret.
  void PinPermanently(const std::string& peer);

  void Close(const std::string& peer);
  // Returns how many were closed.
  size_t CloseAnonymous(size_t max_count) { return anonymous_.Evict(max_count); }
  bool HasAnonymous();

 private:
  struct Connection {
    WeakSocket socket;
    std::string peer;
    int pins = 0;
    // Set while there are no pins.
    std::unique_ptr<EvictionList::Ticket> ticket;
  };

  // These need the lock.
  void MakeAnonymous(Connection& connection);
  // Null if the peer is unknown.
  std::shared_ptr<Connection> AddPin(const std::string& peer);

  const TrustedProxies proxies_;
  EvictionList anonymous_;

  std::mutex mutex_;
  // Nobody reports closing a connection, so each stays until its descriptor is reused.
  std::unordered_map<int, std::shared_ptr<Connection>> by_fd_;
  std::unordered_map<std::string, std::shared_ptr<Connection>> by_peer_;
};

}  // namespace umwelt
