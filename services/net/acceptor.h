// Accepts a port's connections, and leaves the descriptors that the rest of the process needs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include <absl/status/status.h>

#include "actors/meter.h"
#include "actors/platform/clock.h"
#include "services/net/address.h"
#include "services/net/connection_tracker.h"
#include "services/net/socket.h"

namespace umwelt {

// For the admin and peer ports, whose callers show a secret in their first call.
ClientLimits PrivatePortLimits();

// When descriptors run short, closes anonymous connections, or else refuses new ones.
class Acceptor {
 public:
  struct Options {
    // Descriptors left for the rest of the process. Scaled down if its limit is under 1,024.
    int reserve = 0;
    // How long what has been sent may stay unacknowledged.
    Millis send_timeout{};
    // Goes before each PeerUri. Ports that share a ConnectionTracker need different ones, since a
    // client may reach both from one port of its own.
    std::string peer_prefix;
  };
  // Takes a connection, on the acceptor's thread. `peer` is its name in the ConnectionTracker.
  using Handler = std::function<void(int listener, UniqueFd connection, const std::string& peer)>;

  Acceptor(ListeningSockets listening, Options options, Handler handler,
           ConnectionTracker& connections, Meter& meter);
  ~Acceptor() { Stop(); }

  // Frees the port. Accepted connections stay open.
  void Stop();

  // With the port that was bound.
  const Address& address() const { return listening_.address; }

  // Why a new connection would be refused, if it would.
  absl::Status Readiness() const;

 private:
  void Run(const std::stop_token& stop);
  void Accept(int listener);
  void HandOver(int listener, UniqueFd fd, const sockaddr_storage& peer);
  bool HasFreeDescriptor() const;

  const Options options_;
  const ListeningSockets listening_;
  const Handler handler_;
  ConnectionTracker& connections_;
  Meter& meter_;
  // When descriptors were last short. Reset once the end of the shortage is logged.
  std::optional<Instant> last_shortage_;
  std::jthread thread_;
};

}  // namespace umwelt
