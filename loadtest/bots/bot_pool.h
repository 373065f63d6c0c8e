// The protocol client of all bots: thousands of Play streams on one thread, each with a connection
// of its own. It says hello, numbers and acknowledges commands, and resumes broken streams.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "loadtest/bots/recorder.h"
#include "services/client/channel.h"
#include "services/client/command_tracker.h"
#include "umwelt/v1/game.pb.h"

namespace grpc {
class CompletionQueue;
}  // namespace grpc

namespace umwelt::load {

class BotCall;

// A command that awaits its result.
struct PendingCommand {
  v1::Command command;
  // Absent for a command that is not measured.
  std::optional<Instant> due;
  // The stream broke meanwhile, so the command's percepts may be missing.
  bool resumed = false;
};

// A stream that has ended, though the bot was not leaving.
struct Disconnect {
  // Unspecified if the connection broke.
  v1::CloseReason reason = v1::CLOSE_REASON_UNSPECIFIED;
  std::string cause;
  bool resumes = false;
};

// What the bots of a pool do. The callbacks may call Send and Leave, but not Join.
class BotBehaviour {
 public:
  virtual ~BotBehaviour() = default;

  // For each frame, these three are called in this order. `percept` is an encoded v1::Percept, and
  // `frame` has no percepts. Each command gets exactly one result.
  virtual void OnPercept(int bot, std::string_view percept, Instant now) = 0;
  virtual void OnFrame(int /*bot*/, const v1::PlayResponse& /*frame*/) {}
  virtual void OnResult(int bot, const PendingCommand& sent, const v1::Result& result) = 0;

  virtual void OnLeft(int /*bot*/) {}
  // Not called for an attempt to connect that will be retried.
  virtual void OnDisconnect(int /*bot*/, const Disconnect& /*disconnect*/) {}
};

// Bots are numbered from 0. For one thread at a time.
class BotPool {
 public:
  BotPool(std::vector<Endpoint> servers, int bots, BotBehaviour& behaviour, Recorder& recorder);
  ~BotPool();

  // For a server that only broadcasts.
  void ExpectNoResults() { expects_results_ = false; }
  void AskForCompactMotion() { compact_motion_ = true; }

  // Bots are assigned to the servers in turn, and resume on the next, unless there is an
  // `only_server`. Any stream that the bot has is dropped. It must have no pending command.
  void Join(int bot, std::string token, std::optional<size_t> only_server = std::nullopt);
  void Leave(int bot);
  // Cancels the bot's open stream, and resumes as if that had broken.
  void Redial(int bot, const std::string& cause);
  // While the bot has no stream, the command waits for one.
  void Send(int bot, v1::Command command, std::optional<Instant> due);
  // Replaces a steer that has not been written yet.
  void Steer(int bot, v1::Steer steer);

  void Poll(Instant until);
  // Polls until `remaining` returns 0. Fails if a bot is refused, or if that count stops falling.
  absl::Status Await(const std::string& what, const std::function<int()>& remaining);

  int size() const { return static_cast<int>(bots_.size()); }
  int connected() const;
  // The commands that have no result yet.
  int waiting() const { return waiting_; }
  // If more commands are waiting than were answered, the longest wait so far counts as latency.
  void FillSample(v1::LoadSample& sample, Instant now) const;
  // Counts the commands that still have no result as lost.
  void CountLosses();

 private:
  struct StreamState {
    bool greeted = false;
    bool welcomed = false;
    // Cancelled by the pool, so the behaviour hears no more of it.
    bool dropped = false;
    std::optional<v1::Closed> closed;
  };
  struct Bot {
    std::string token;
    size_t server = 0;
    bool keeps_server = false;
    bool leaving = false;
    CommandTracker tracker;
    // The tracker's commands, in the same order.
    std::deque<PendingCommand> pending;
    std::optional<v1::Steer> steer;
    std::unique_ptr<BotCall> call;
    StreamState stream;
  };
  struct PendingDial {
    int bot;
    Instant not_before;
  };

  void DialSome();
  void WriteNext(Bot& bot) const;
  void Drop(Bot& bot);
  void Dispatch(void* tag, bool ok);
  void ReadFrame(int number, std::string_view encoded);
  void TakeResults(int number, v1::PlayResponse& frame, Instant now);
  void EndStream(int number);

  const std::vector<Endpoint> servers_;
  BotBehaviour& behaviour_;
  Recorder& recorder_;
  const std::unique_ptr<grpc::CompletionQueue> queue_;
  std::vector<Bot> bots_;
  std::deque<PendingDial> to_dial_;
  int dialling_ = 0;
  int waiting_ = 0;
  bool expects_results_ = true;
  bool compact_motion_ = false;
  // Why a bot has given up, and why a bot last had to retry.
  absl::Status refusal_, last_retry_;
};

v1::Command MakeOrder(const std::string& verb, const std::string& words = "");

// Raises the limit on open files, or says how to.
absl::Status AllowConnections(int count);

}  // namespace umwelt::load
