#include "loadtest/simulator/machines/network.h"

#include <algorithm>

namespace umwelt::sim {
namespace {

// As on the peer port.
constexpr Span kPingInterval = std::chrono::seconds(1);
constexpr int kMaxUnansweredPings = 4;
// After a cut, TCP sends again at a time of its own.
constexpr Span kLongestRetransmission = Millis(400);
constexpr Span kConnectRetry = Millis(100);

}  // namespace

bool Socket::Send(std::string bytes) {
  Send([other = other_.get(), bytes = std::move(bytes)]() mutable {
    other->inbox_.push_back(std::move(bytes));
    other->network_.scheduler().Notify(other);
  });
  return !ended_;
}

void Socket::Send(std::function<void()> arrived) {
  if (ended_) return;
  Scheduler& scheduler = network_.scheduler();
  const Span latency = network_.Latency({owner_.host(), other_->owner_.host()});
  on_the_way_.emplace_back(scheduler.now() + latency, std::move(arrived));
  scheduler.After(latency, [self = shared_from_this()] { self->Deliver(); });
}

std::optional<std::string> Socket::Receive(Span until) {
  network_.scheduler().Await(this, [this] { return ended_ || !inbox_.empty(); }, until);
  if (inbox_.empty()) return std::nullopt;
  std::string bytes = std::move(inbox_.front());
  inbox_.pop_front();
  return bytes;
}

std::optional<std::string> Socket::ReceiveWithPings(Span until) {
  Scheduler& scheduler = network_.scheduler();
  for (int unanswered = 0; unanswered < kMaxUnansweredPings;) {
    std::optional<std::string> bytes = Receive(std::min(until, scheduler.now() + kPingInterval));
    if (bytes || ended_ || scheduler.now() >= until) return bytes;
    const Process& other = other_->owner_;
    const bool answers = network_.IsOpenBothWays(owner_.host(), other.host()) && !other.frozen();
    unanswered = answers ? 0 : unanswered + 1;
  }
  Close(absl::UnavailableError("pings are not answered"));
  return std::nullopt;
}

void Socket::Close(const absl::Status& status) {
  Send([other = other_.get(), status] { other->End(status); });
  inbox_.clear();
  End(status);
}

void Socket::End(const absl::Status& status) {
  if (std::exchange(ended_, true)) return;
  status_ = status;
  network_.scheduler().Notify(this);
  if (when_ended_) std::exchange(when_ended_, nullptr)();
}

void Socket::Deliver() {
  Network::PathState& path = network_.paths_[{owner_.host(), other_->owner_.host()}];
  if (path.cuts > 0) return path.held.push_back(shared_from_this());
  while (!on_the_way_.empty() && on_the_way_.front().first <= network_.scheduler().now()) {
    const std::function<void()> arrived = std::move(on_the_way_.front().second);
    on_the_way_.pop_front();
    if (!other_->ended_) arrived();
  }
}

void Network::Listen(Process& process, Port port, std::function<void(SocketPtr)> accept) {
  listeners_[{process.host(), port}] = {&process, std::move(accept)};
}

absl::StatusOr<SocketPtr> Network::Connect(int host, Port port, Span timeout) {
  Process& caller = scheduler_.current();
  const Span until = scheduler_.now() + timeout;
  scheduler_.Sleep(
      std::min(timeout, Latency({caller.host(), host}) + Latency({host, caller.host()})));
  for (; scheduler_.now() < until; scheduler_.Sleep(kConnectRetry)) {
    if (!IsOpenBothWays(caller.host(), host)) continue;
    const auto listener = listeners_.find({host, port});
    if (listener == listeners_.end()) return absl::UnavailableError("the connection was refused");
    if (listener->second.process->frozen()) continue;
    auto near = std::make_shared<Socket>(*this, caller);
    const auto far = std::make_shared<Socket>(*this, *listener->second.process);
    near->other_ = far;
    far->other_ = near;
    std::erase_if(sockets_, [](const SocketPtr& socket) { return socket->ended(); });
    sockets_.insert(sockets_.end(), {near, far});
    listener->second.accept(far);
    return near;
  }
  return absl::UnavailableError("there is no answer");
}

void Network::Kill(Process& process) {
  process.Kill();
  std::erase_if(listeners_, [&](const auto& entry) { return entry.second.process == &process; });
  for (const SocketPtr& socket : sockets_) {
    if (&socket->owner_ == &process) socket->Close();
  }
}

void Network::Mend(Path path) {
  if (--paths_[path].cuts > 0) return;
  for (const SocketPtr& socket : std::exchange(paths_[path].held, {})) {
    scheduler_.After(scheduler_.RandomSpan({}, kLongestRetransmission),
                     [socket] { socket->Deliver(); });
  }
}

std::optional<std::string> Network::ResetAny() {
  std::erase_if(sockets_, [](const SocketPtr& socket) { return socket->ended(); });
  if (sockets_.empty()) return std::nullopt;
  const SocketPtr socket = sockets_[scheduler_.random().Below(sockets_.size())];
  for (const SocketPtr& end : {socket, socket->other_})
    end->End(absl::UnavailableError("the connection was reset"));
  return socket->owner_.name() + " and " + socket->other_->owner_.name();
}

bool Network::IsOpenBothWays(int one, int other) {
  return paths_[{one, other}].cuts == 0 && paths_[{other, one}].cuts == 0;
}

Span Network::Latency(Path path) {
  return scheduler_.RandomSpan(latency_ / 10, latency_ + paths_[path].delay);
}

}  // namespace umwelt::sim
