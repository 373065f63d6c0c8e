// Connections between simulated processes, which behave as TCP's do.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "loadtest/simulator/machines/scheduler.h"

namespace umwelt::sim {

enum class Port { kDatabase, kGame, kGreet, kConverse, kRun };

class Network;

// One end of a connection. What it sends arrives in order. On a path that is cut it waits, with
// neither end told, and arrives once the path is mended.
class Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(Network& network, Process& owner) : network_(network), owner_(owner) {}

  // Whether this end has been closed, or has learnt that the other has.
  bool ended() const { return ended_; }
  // What the end that closed first gave as its reason.
  const absl::Status& status() const { return status_; }

  // Returns false if it has ended.
  bool Send(std::string bytes);
  // In place of bytes, calls `arrived` when they would arrive, unless the other end has closed.
  void Send(std::function<void()> arrived);
  // Empty once it has ended, or at the moment `until`.
  std::optional<std::string> Receive(Span until = kNever);
  // The same, but closes it if the other end stops answering pings, as gRPC does.
  std::optional<std::string> ReceiveWithPings(Span until = kNever);
  void Close(const absl::Status& status = absl::UnavailableError("the connection was closed"));
  void WhenEnded(std::function<void()> then) { when_ended_ = std::move(then); }

 private:
  friend class Network;

  void End(const absl::Status& status);
  void Deliver();

  Network& network_;
  Process& owner_;

  std::shared_ptr<Socket> other_;
  std::deque<std::pair<Span, std::function<void()>>> on_the_way_;
  std::deque<std::string> inbox_;
  bool ended_ = false;
  absl::Status status_;
  std::function<void()> when_ended_;
};

using SocketPtr = std::shared_ptr<Socket>;

class Network {
 public:
  // From one host to another.
  using Path = std::pair<int, int>;

  // Packets take up to `latency`, on a path that is not slowed.
  Network(Scheduler& scheduler, Span latency) : scheduler_(scheduler), latency_(latency) {}

  Scheduler& scheduler() { return scheduler_; }

  // `accept` must not wait.
  void Listen(Process& process, Port port, std::function<void(SocketPtr)> accept);
  void StopListening(const Process& process, Port port) {
    listeners_.erase({process.host(), port});
  }
  // From the current process. It waits.
  absl::StatusOr<SocketPtr> Connect(int host, Port port, Span timeout);
  // Kills the process, and closes its ports and sockets, as its kernel would.
  void Kill(Process& process);

  // A path is open again once each Cut has had its Mend.
  void Cut(Path path) { ++paths_[path].cuts; }
  void Mend(Path path);
  // Negative to take it back.
  void Slow(Path path, Span delay) { paths_[path].delay += delay; }
  // Ends one connection at both ends. Returns what it joined, or nothing if there is none.
  std::optional<std::string> ResetAny();

 private:
  friend class Socket;

  struct PathState {
    int cuts = 0;
    Span delay{};
    std::vector<SocketPtr> held;
  };

  struct Listener {
    Process* process = nullptr;
    std::function<void(SocketPtr)> accept;
  };

  bool IsOpenBothWays(int one, int other);
  Span Latency(Path path);

  Scheduler& scheduler_;
  const Span latency_;
  std::map<Path, PathState> paths_;
  std::map<std::pair<int, Port>, Listener> listeners_;
  std::vector<SocketPtr> sockets_;
};

}  // namespace umwelt::sim
