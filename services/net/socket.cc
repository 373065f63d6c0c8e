#include "services/net/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <set>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

namespace umwelt {
namespace {

// Zero if the descriptor is closed.
ino_t InodeOf(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

absl::Status CannotListen(const Address& address, const char* cause) {
  return absl::UnavailableError(fmt::format("cannot listen on {}: {}", address.ToString(), cause));
}

// Both families keep it in the same place.
in_port_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

// Adds a socket on the port of `listening`, or picks that port if it is 0. Returns errno, or 0.
int AddListeningSocket(const addrinfo& candidate, ListeningSockets& listening) {
  UniqueFd fd(socket(candidate.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (fd.get() < 0) return errno;
  const int on = 1;
  const int off = 0;
  setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(fd.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
  PortOf(candidate.ai_addr) = htons(listening.address.port);
  socklen_t size = candidate.ai_addrlen;
  if (bind(fd.get(), candidate.ai_addr, size) != 0 || listen(fd.get(), SOMAXCONN) != 0 ||
      getsockname(fd.get(), candidate.ai_addr, &size) != 0) {
    return errno;
  }
  listening.address.port = ntohs(PortOf(candidate.ai_addr));
  listening.sockets.push_back(std::move(fd));
  return 0;
}

// An address that this machine lacks is passed over, but not one that another server has.
absl::StatusOr<ListeningSockets> ListenOnHost(const std::string& host, const Address& address) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* candidates = nullptr;
  const int failure = getaddrinfo(host.c_str(), nullptr, &hints, &candidates);
  if (failure != 0) return CannotListen(address, gai_strerror(failure));
  const absl::Cleanup release = [candidates] { freeaddrinfo(candidates); };
  ListeningSockets listening{.address = address};
  std::set<std::string> tried;
  int error = 0;
  for (const addrinfo* each = candidates; each != nullptr; each = each->ai_next) {
    if (!tried.emplace(reinterpret_cast<char*>(each->ai_addr), each->ai_addrlen).second) continue;
    error = AddListeningSocket(*each, listening);
    if (error == EADDRINUSE) return CannotListen(address, "the port is already in use");
  }
  if (listening.sockets.empty()) return CannotListen(address, std::strerror(error));
  return listening;
}

}  // namespace

UniqueFd::~UniqueFd() {
  if (fd_ >= 0) close(fd_);
}

WeakSocket::WeakSocket(int fd) : fd_(fd), inode_(InodeOf(fd)) {}

bool WeakSocket::IsOpen() const { return InodeOf(fd_) == inode_; }

bool WeakSocket::Shutdown() const {
  // The first check spares other files, since closing a copy of one would drop its locks. The copy
  // keeps the number from being reused between the second check and the shutdown.
  if (!IsOpen()) return false;
  const UniqueFd copy(fcntl(fd_, F_DUPFD_CLOEXEC, 0));
  return InodeOf(copy.get()) == inode_ && shutdown(copy.get(), SHUT_RDWR) == 0;
}

absl::StatusOr<ListeningSockets> ListenOn(const Address& address) {
  if (address.host != "0.0.0.0" && address.host != "::") return ListenOnHost(address.host, address);
  const bool has_ipv6 = UniqueFd(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)).get() >= 0;
  return ListenOnHost(has_ipv6 ? "::" : "0.0.0.0", address);
}

std::string PeerUri(const sockaddr_storage& peer) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const auto print = [&text](int family, const void* ip) {
    return inet_ntop(family, ip, text.data(), text.size());
  };
  if (peer.ss_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(peer);
    return fmt::format("ipv4:{}:{}", print(AF_INET, &v4.sin_addr), ntohs(v4.sin_port));
  }
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(peer);
  const uint16_t port = ntohs(v6.sin6_port);
  if (IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr)) {
    return fmt::format("ipv4:{}:{}", print(AF_INET, &v6.sin6_addr.s6_addr32[3]), port);
  }
  const std::string zone = v6.sin6_scope_id == 0 ? "" : fmt::format("%25{}", v6.sin6_scope_id);
  return fmt::format("ipv6:%5B{}{}%5D:{}", print(AF_INET6, &v6.sin6_addr), zone, port);
}

}  // namespace umwelt
