// TCP sockets: those that listen, and those that have been handed to a library.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "services/net/address.h"
#include "services/system/unique_fd.h"

namespace umwelt {

// A socket that its owner may close at any time, after which the descriptor's number is reused.
class WeakSocket {
 public:
  explicit WeakSocket(int fd);

  bool IsOpen() const;
  // Whether it is open, and the other end may still send.
  bool IsConnected() const;
  // Ends the connection, so that its owner closes it. False if it was closed already.
  bool Shutdown() const;

 private:
  int fd_;
  ino_t inode_;
};

struct ListeningSockets {
  // With the port that was bound.
  Address address;
  // One for each of the host's addresses. All are non-blocking.
  std::vector<UniqueFd> sockets;
};

// With `dual_stack`, 0.0.0.0 and :: both mean every address, of IPv4 and of IPv6. Fails with
// ALREADY_EXISTS if the port is in use, and with PERMISSION_DENIED if it is privileged.
absl::StatusOr<ListeningSockets> ListenOn(const Address& address, bool dual_stack = true);

// As ServerContext::peer gives it: "ipv4:10.0.0.1:4000", or "ipv6:%5B::1%5D:4000".
std::string PeerUri(const sockaddr_storage& peer);

}  // namespace umwelt
