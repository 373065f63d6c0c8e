// The connections to one gRPC port.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "actors/meter.h"
#include "services/net/client_limits.h"
#include "services/net/eviction_list.h"
#include "services/net/proxies.h"
#include "services/net/socket.h"

namespace umwelt {

// A connection is anonymous, and may be closed to make room, unless it is being kept. Each is known
// by its `peer`, as gRPC gives that. Safe to call from any thread.
class Connections {
 public:
  // `port` is its name in logs.
  Connections(const std::string& port, ClientLimits anonymous, Proxies proxies, Meter& meter);

  void Add(int fd, const std::string& peer);

  // Keeps it for as long as the result lasts.
  [[nodiscard]] std::shared_ptr<void> Keep(const std::string& peer);
  // For a caller who has shown a secret.
  void KeepForGood(const std::string& peer);

  void Close(const std::string& peer);
  // Returns how many it has closed.
  size_t CloseAnonymous(size_t most) { return anonymous_.Evict(most); }
  bool HasAnonymous();

 private:
  struct Connection {
    WeakSocket socket;
    std::string peer;
    int keepers = 0;
    // While it has none.
    std::unique_ptr<EvictionList::Ticket> ticket;
  };

  // These need the lock.
  void MakeAnonymous(Connection& connection);
  // Null if it is unknown.
  std::shared_ptr<Connection> AddKeeper(const std::string& peer);

  const Proxies proxies_;
  EvictionList anonymous_;

  std::mutex mutex_;
  // gRPC does not tell when it closes one, so each stays until its descriptor is used again.
  std::unordered_map<int, std::shared_ptr<Connection>> by_fd_;
  std::unordered_map<std::string, std::shared_ptr<Connection>> by_peer_;
};

}  // namespace umwelt
