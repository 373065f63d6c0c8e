#include "services/net/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/stat.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <set>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

namespace umwelt {
namespace {

// Zero if the descriptor is closed.
ino_t InodeOf(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

absl::Status CannotListen(const Address& address, const char* cause,
                          absl::StatusCode code = absl::StatusCode::kUnavailable) {
  return {code, fmt::format("cannot listen on {}: {}", address.ToString(), cause)};
}

// IPv4 and IPv6 have the port at the same offset.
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

// Skips an address that this machine lacks, but fails if another server has the port.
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
    if (error == EADDRINUSE)
      return CannotListen(address, "the port is already in use", absl::StatusCode::kAlreadyExists);
  }
  if (!listening.sockets.empty()) return listening;
  return CannotListen(
      address, std::strerror(error),
      error == EACCES ? absl::StatusCode::kPermissionDenied : absl::StatusCode::kUnavailable);
}

}  // namespace

WeakSocket::WeakSocket(int fd) : fd_(fd), inode_(InodeOf(fd)) {}

bool WeakSocket::IsOpen() const { return InodeOf(fd_) == inode_; }

bool WeakSocket::IsConnected() const {
  pollfd hang_up{.fd = fd_, .events = POLLRDHUP};
  return poll(&hang_up, 1, 0) <= 0 && IsOpen();
}

bool WeakSocket::Shutdown() const {
  // The first check protects unrelated files, since closing a duplicate would drop their locks. The
  // duplicate keeps the number from being reused between the second check and the shutdown.
  if (!IsOpen()) return false;
  const UniqueFd copy(fcntl(fd_, F_DUPFD_CLOEXEC, 0));
  return InodeOf(copy.get()) == inode_ && shutdown(copy.get(), SHUT_RDWR) == 0;
}

absl::StatusOr<ListeningSockets> ListenOn(const Address& address, bool dual_stack) {
  const bool wildcard = address.host == "0.0.0.0" || address.host == "::";
  if (!wildcard || !dual_stack) return ListenOnHost(address.host, address);
  const bool has_ipv6 = UniqueFd(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)).get() >= 0;
  return ListenOnHost(has_ipv6 ? "::" : "0.0.0.0", address);
}

std::string PeerUri(const sockaddr_storage& peer) {
  namespace asio_ip = boost::asio::ip;
  const auto& v4 = reinterpret_cast<const sockaddr_in&>(peer);
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(peer);
  const uint16_t port = ntohs(v4.sin_port);
  if (peer.ss_family == AF_INET || IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr)) {
    const uint32_t host =
        peer.ss_family == AF_INET ? v4.sin_addr.s_addr : v6.sin6_addr.s6_addr32[3];
    return fmt::format("ipv4:{}:{}", asio_ip::address_v4(ntohl(host)).to_string(), port);
  }
  const asio_ip::address_v6 host(std::bit_cast<asio_ip::address_v6::bytes_type>(v6.sin6_addr));
  const std::string zone = v6.sin6_scope_id == 0 ? "" : fmt::format("%25{}", v6.sin6_scope_id);
  return fmt::format("ipv6:%5B{}{}%5D:{}", host.to_string(), zone, port);
}

}  // namespace umwelt
