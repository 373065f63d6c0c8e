#include "loadtest/drills/tcp_proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

namespace umwelt::drill {
namespace {

struct LoopbackAddress {
  explicit LoopbackAddress(int port = 0)
      : address{
            .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}} {}
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&address); }
  int port() const { return ntohs(address.sin_port); }

  sockaddr_in address;
  socklen_t size = sizeof(address);
};

int NewSocket() {
  const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  // An accepted socket inherits this.
  const int on = 1;
  setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  return made;
}

bool Pass(int from, int to) {
  std::array<char, 16384> buffer{};
  const ssize_t size = recv(from, buffer.data(), buffer.size(), 0);
  return size > 0 && send(to, buffer.data(), size, MSG_NOSIGNAL) == size;
}

}  // namespace

TcpProxy::TcpProxy() : listener_(NewSocket()) {
  LoopbackAddress bound;
  if (bind(listener_, bound.get(), bound.size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, bound.get(), &bound.size) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot listen on loopback");
  }
  port_ = bound.port();
  acceptor_ = std::jthread([this] { Accept(); });
}

TcpProxy::~TcpProxy() {
  shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  close(listener_);
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    for (const Connection& connection : connections_) {
      if (connection.ended) continue;
      shutdown(connection.near, SHUT_RDWR);
      shutdown(connection.far, SHUT_RDWR);
    }
  }
  changed_.notify_all();
  connections_.clear();
}

void TcpProxy::Route(std::vector<int> ports) {
  const std::scoped_lock lock(mutex_);
  route_ = std::move(ports);
}

void TcpProxy::Cut() {
  const std::scoped_lock lock(mutex_);
  cut_ = true;
}

void TcpProxy::Mend() {
  const std::scoped_lock lock(mutex_);
  cut_ = false;
  changed_.notify_all();
}

void TcpProxy::Accept() {
  while (true) {
    const int near = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (near < 0 && (errno == EINTR || errno == ECONNABORTED)) continue;
    if (near < 0) return;
    const std::scoped_lock lock(mutex_);
    connections_.remove_if([](const Connection& connection) { return connection.ended; });
    Connection& connection = connections_.emplace_back();
    connection.near = near;
    connection.far = Dial();
    connection.thread = std::jthread([this, &connection] { Carry(connection); });
  }
}

void TcpProxy::Carry(Connection& connection) {
  std::array<pollfd, 2> ends = {{{connection.near, POLLIN}, {connection.far, POLLIN}}};
  for (bool open = connection.far >= 0; open;) {
    if (poll(ends.data(), ends.size(), -1) < 0) continue;
    open = AwaitPassage();
    if (open && ends[0].revents != 0) open = Pass(connection.near, connection.far);
    if (open && ends[1].revents != 0) open = Pass(connection.far, connection.near);
  }
  const std::scoped_lock lock(mutex_);
  for (const pollfd& end : ends) close(end.fd);
  connection.ended = true;
}

bool TcpProxy::AwaitPassage() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closing_ || !cut_; });
  return !closing_;
}

int TcpProxy::Dial() const {
  for (const int port : route_) {
    const int far = NewSocket();
    LoopbackAddress address(port);
    if (connect(far, address.get(), address.size) == 0) return far;
    close(far);
  }
  return -1;
}

}  // namespace umwelt::drill
