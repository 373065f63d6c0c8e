#include "services/net/acceptor.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr int kUsualDescriptorLimit = 1024;
// Its owner closes a connection only a moment after its shutdown, so several are shut down at once.
constexpr size_t kClosedAtOnce = 32;
constexpr Millis kClosingTime(5);
// A shortage of descriptors is over once none has been seen for this long.
constexpr Millis kShortageCooldown(1000);

int DescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, std::numeric_limits<int>::max()));
}

}  // namespace

ClientLimits PrivatePortLimits() {
  const size_t limit = std::clamp(DescriptorLimit() / 32, 8, 1000);
  return {.per_connection = limit, .per_address = limit, .total = limit};
}

Acceptor::Acceptor(ListeningSockets listening, Options options, Handler handler,
                   ConnectionTracker& connections, Meter& meter)
    : options_(std::move(options)),
      listening_(std::move(listening)),
      handler_(std::move(handler)),
      connections_(connections),
      meter_(meter),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {
  pthread_setname_np(thread_.native_handle(), "acceptor");
}

void Acceptor::Stop() {
  if (!thread_.joinable()) return;
  thread_.request_stop();
  // This also ends the thread's poll.
  for (const UniqueFd& socket : listening_.sockets) shutdown(socket.get(), SHUT_RDWR);
  thread_.join();
}

absl::Status Acceptor::Readiness() const {
  if (HasFreeDescriptor() || connections_.HasAnonymous()) return absl::OkStatus();
  return absl::UnavailableError(fmt::format(
      "the node has no descriptor left for another player: its limit of open files is {}",
      DescriptorLimit()));
}

void Acceptor::Run(const std::stop_token& stop) {
  std::vector<pollfd> watched;
  watched.reserve(listening_.sockets.size());
  for (const UniqueFd& socket : listening_.sockets) watched.push_back({socket.get(), POLLIN, 0});
  while (!stop.stop_requested()) {
    poll(watched.data(), watched.size(),
         last_shortage_ ? static_cast<int>(kShortageCooldown.count()) : -1);
    for (const pollfd& each : watched) {
      if ((each.revents & POLLIN) != 0) Accept(each.fd);
    }
    if (last_shortage_ && SteadyClock::now() - *last_shortage_ >= kShortageCooldown &&
        HasFreeDescriptor()) {
      last_shortage_.reset();
      log::Info("descriptors are free again", {{"port", address().ToString()}});
    }
  }
}

void Acceptor::Accept(int listener) {
  const bool room = HasFreeDescriptor();
  if (!room) {
    if (!std::exchange(last_shortage_, SteadyClock::now())) {
      log::Warning("out of descriptors",
                   {{"port", address().ToString()}, {"limit", DescriptorLimit()}});
    }
    if (connections_.CloseAnonymous(kClosedAtOnce) > 0) {
      std::this_thread::sleep_for(kClosingTime);
      return;
    }
  }
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  UniqueFd fd(
      accept4(listener, reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (fd.get() < 0) {
    // Out of descriptors or of memory, so the connection is still in the backlog.
    if (errno != EAGAIN && errno != ECONNABORTED) std::this_thread::sleep_for(kClosingTime);
  } else if (room) {
    HandOver(listener, std::move(fd), peer);
  } else {
    meter_.Count(Counter::kConnectionsShed, 1);
  }
}

void Acceptor::HandOver(int listener, UniqueFd fd, const sockaddr_storage& peer) {
  const int on = 1;
  setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const auto timeout_ms = static_cast<unsigned>(options_.send_timeout.count());
  setsockopt(fd.get(), IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout_ms, sizeof timeout_ms);
  const std::string name = options_.peer_prefix + PeerUri(peer);
  connections_.Add(fd.get(), name);
  handler_(listener, std::move(fd), name);
}

// The kernel gives out the lowest free number. So if no connection takes one of the highest
// numbers, those stay free for the rest of the process, and nothing has to be counted.
bool Acceptor::HasFreeDescriptor() const {
  const int limit = DescriptorLimit();
  const int reserve =
      options_.reserve * std::min(limit, kUsualDescriptorLimit) / kUsualDescriptorLimit;
  const UniqueFd lowest(fcntl(listening_.sockets.front().get(), F_DUPFD_CLOEXEC, 0));
  return lowest.get() >= 0 && lowest.get() < limit - reserve;
}

}  // namespace umwelt
