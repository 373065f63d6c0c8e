#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "loadtest/baselines/baselines.h"
#include "loadtest/bots/bot_pool.h"
#include "loadtest/scenarios/crowd/delivery_checker.h"

namespace umwelt::load {
namespace {

constexpr std::chrono::seconds kSubscribeTimeout(30);
constexpr std::string_view kLineEnd = "\r\n";

class NatsScenario final : public Scenario {
 public:
  explicit NatsScenario(const CrowdOptions& options)
      : options_(options),
        deliveries_(options.players, options.room_size, recorder),
        clients_(options.players) {}
  NatsScenario(const NatsScenario&) = delete;
  NatsScenario& operator=(const NatsScenario&) = delete;

  ~NatsScenario() override {
    for (const Client& client : clients_) close(client.socket);
    close(epoll_);
  }

  absl::Status Subscribe(uint16_t port) {
    const sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    for (int bot = 0; bot < size(); ++bot) {
      const int fd = clients_[bot].socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
      const int on = 1;
      epoll_event event = {.events = EPOLLIN, .data = {.fd = bot}};
      if (fd < 0 || connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
          setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
          epoll_ctl(epoll_, EPOLL_CTL_ADD, fd, &event) != 0) {
        return absl::UnavailableError(
            fmt::format("cannot connect to NATS: {}", std::strerror(errno)));
      }
      Write(bot, fmt::format("CONNECT {{\"verbose\":false}}\r\nSUB {} 1\r\nPING\r\n", RoomOf(bot)));
    }
    const Instant deadline = SteadyClock::now() + kSubscribeTimeout;
    while (subscribed_ < size() && SteadyClock::now() < deadline) Poll(deadline);
    if (subscribed_ == size()) return absl::OkStatus();
    return absl::DeadlineExceededError("NATS has not confirmed every subscription");
  }

  int size() const override { return options_.players; }

  void TakeTurn(int bot, Instant due) override {
    recorder.Sent(due, SteadyClock::now());
    Write(bot,
          fmt::format("PUB {} {}\r\n{}\r\n", RoomOf(bot), kLineLength, deliveries_.Say(bot, due)));
  }

  void Poll(Instant until) override {
    const auto wait = std::max(Millis(0), std::chrono::ceil<Millis>(until - SteadyClock::now()));
    std::array<epoll_event, 1024> events;
    const int ready =
        epoll_wait(epoll_, events.data(), events.size(), static_cast<int>(wait.count()));
    for (int i = 0; i < ready; ++i) Read(events[i].data.fd);
  }

  bool AllArrived() const override { return deliveries_.AllArrived(); }
  void CountLosses() override { deliveries_.CountLosses(); }

 private:
  struct Client {
    int socket = -1;
    std::string unread;
    // The last line announced a message.
    bool at_payload = false;
  };

  int RoomOf(int bot) const { return bot / options_.room_size; }

  // Blocks if the server stops reading, which then shows as latency.
  void Write(int bot, std::string_view text) {
    if (send(clients_[bot].socket, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) {
      recorder.AddError(fmt::format("bot {} cannot write: {}", bot, std::strerror(errno)));
    }
  }

  void Read(int bot) {
    Client& client = clients_[bot];
    const ssize_t size = recv(client.socket, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (size <= 0) {
      recorder.AddError(fmt::format("NATS closed the connection of bot {}", bot));
      epoll_ctl(epoll_, EPOLL_CTL_DEL, client.socket, nullptr);
      return;
    }
    const Instant now = SteadyClock::now();
    std::string_view rest = client.unread.append(buffer_.data(), size);
    int messages = 0;
    for (size_t end = 0; (end = rest.find(kLineEnd)) != std::string_view::npos;) {
      const std::string_view line = rest.substr(0, end);
      rest.remove_prefix(end + kLineEnd.size());
      if (std::exchange(client.at_payload, line.starts_with("MSG "))) {
        deliveries_.Hear(bot, line, now);
        ++messages;
      }
      if (line == "PING") Write(bot, "PONG\r\n");
      if (line == "PONG") ++subscribed_;
      if (line.starts_with("-ERR"))
        recorder.AddError(fmt::format("NATS told bot {} {}", bot, line));
    }
    client.unread.erase(0, client.unread.size() - rest.size());
    recorder.Received(size, messages);
  }

  const CrowdOptions& options_;
  DeliveryChecker deliveries_;
  std::vector<Client> clients_;
  const int epoll_ = epoll_create1(EPOLL_CLOEXEC);
  int subscribed_ = 0;
  std::array<char, 64 << 10> buffer_{};
};

}  // namespace

absl::StatusOr<v1::LoadReport> RunNatsCrowd(uint16_t port, const CrowdOptions& options,
                                            RunObserver& observer) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  NatsScenario scenario(options);
  if (absl::Status status = scenario.Subscribe(port); !status.ok()) return status;
  return scenario.Run("crowd", options.schedule, observer);
}

}  // namespace umwelt::load
