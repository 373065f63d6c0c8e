#include "services/net/connection_tracker.h"

#include <algorithm>
#include <utility>

namespace umwelt {

ConnectionTracker::ConnectionTracker(const std::string& port, ClientLimits anonymous,
                                     TrustedProxies proxies, Meter& meter)
    : proxies_(std::move(proxies)),
      anonymous_(port + " connections", anonymous, meter, Counter::kConnectionsShed) {}

void ConnectionTracker::Add(int fd, const std::string& peer) {
  const auto connection = std::make_shared<Connection>(Connection{WeakSocket(fd), peer});
  const std::scoped_lock lock(mutex_);
  if (const auto closed = std::exchange(by_fd_[fd], connection)) {
    const auto named = by_peer_.find(closed->peer);
    if (named != by_peer_.end() && named->second == closed) by_peer_.erase(named);
  }
  by_peer_[peer] = connection;
  MakeAnonymous(*connection);
}

std::shared_ptr<void> ConnectionTracker::Pin(const std::string& peer) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Connection> connection = AddPin(peer);
  if (!connection) return nullptr;
  return {connection.get(), [this, connection](void*) {
            const std::scoped_lock again(mutex_);
            if (--connection->pins == 0) MakeAnonymous(*connection);
          }};
}

void ConnectionTracker::PinPermanently(const std::string& peer) {
  const std::scoped_lock lock(mutex_);
  if (const auto connection = AddPin(peer)) connection->pins = 1;
}

void ConnectionTracker::Close(const std::string& peer) {
  const std::scoped_lock lock(mutex_);
  const auto named = by_peer_.find(peer);
  if (named != by_peer_.end()) named->second->socket.Shutdown();
}

bool ConnectionTracker::HasAnonymous() {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(by_fd_, [](const auto& each) {
    return each.second->pins == 0 && each.second->socket.IsOpen();
  });
}

void ConnectionTracker::MakeAnonymous(Connection& connection) {
  const std::string& peer = connection.peer;
  // Each of a proxy's connections counts as a separate client.
  connection.ticket =
      anonymous_.Add({.origin = proxies_.TrustsPeer(peer) ? peer : proxies_.Origin(peer, ""),
                      .connection = peer,
                      .evict = [socket = connection.socket](size_t) { return socket.Shutdown(); }});
}

std::shared_ptr<ConnectionTracker::Connection> ConnectionTracker::AddPin(const std::string& peer) {
  const auto named = by_peer_.find(peer);
  if (named == by_peer_.end()) return nullptr;
  ++named->second->pins;
  named->second->ticket.reset();
  return named->second;
}

}  // namespace umwelt
