// TCP sockets: those that listen, and those that gRPC has been given.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/net/address.h"

namespace umwelt {

// Closes its descriptor, unless that is negative.
class UniqueFd {
 public:
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(other.Release()) {}
  ~UniqueFd();

  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

// A socket that its owner may close at any time, after which the descriptor's number is reused.
class WeakSocket {
 public:
  explicit WeakSocket(int fd);

  int fd() const { return fd_; }
  bool IsOpen() const;
  // Ends the connection, which has its owner close it. False if it was closed already.
  bool Shutdown() const;

 private:
  int fd_;
  ino_t inode_;
};

struct ListeningSockets {
  // With the port that was bound.
  Address address;
  // One for each of the host's addresses. None blocks.
  std::vector<UniqueFd> sockets;
};

// 0.0.0.0 and :: both stand for every address, of IPv4 and of IPv6.
absl::StatusOr<ListeningSockets> ListenOn(const Address& address);

// As ServerContext::peer gives it: "ipv4:10.0.0.1:4000", or "ipv6:%5B::1%5D:4000".
std::string PeerUri(const sockaddr_storage& peer);

}  // namespace umwelt
