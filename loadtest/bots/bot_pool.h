// The game protocol for many bots at once: hello, command ids, acknowledgements and resuming.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/swarm/fields.h"
#include "loadtest/swarm/recorder.h"
#include "loadtest/swarm/streams.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt::load {

// A command that awaits its result.
struct Request {
  v1::Command command;
  // Absent for one that only makes ready, and counts towards nothing.
  std::optional<Instant> due;
  // The stream broke meanwhile, so its percepts may rightly be missing.
  bool resumed = false;
};

class Swarm final : Streams::Reader {
 public:
  class Mind {
   public:
    virtual ~Mind() = default;
    // `percept` is at an encoded v1::Percept.
    virtual void OnPercept(int bot, const Fields& percept, Instant now) = 0;
    virtual void OnResult(int bot, const Request& request, const v1::Result& result) = 0;
    // It has left, as it was asked to.
    virtual void OnLeft(int /*bot*/) {}
  };

  // Bots are dealt out among the servers, and resume on the next.
  Swarm(std::vector<Endpoint> servers, int bots, Mind& mind, Recorder& recorder);

  // For a server that is only a broadcast.
  void ExpectNoResults() { expects_results_ = false; }

  void Join(int bot, std::string token);
  void Leave(int bot);
  // While the bot has no stream, the command waits for one.
  void Send(int bot, v1::Command command, std::optional<Instant> due);

  void Poll(Instant until);
  // Polls until nothing `remains`. It fails if a bot is turned away, or if that stops falling.
  absl::Status Await(const std::string& what, const std::function<int()>& remains);

  int size() const { return static_cast<int>(bots_.size()); }
  int waiting() const { return waiting_; }
  bool idle(int bot) const { return bots_[bot].welcomed && bots_[bot].requests.empty(); }

  int connected() const;
  // Adds what is waiting. If that is more than was answered, the longest wait counts as latency.
  void Describe(v1::LoadSample& sample) const;

  // Counts the commands that still have no result as lost.
  void WriteOff();

 private:
  struct Connection {
    std::string token;
    size_t server = 0;
    std::deque<Request> requests;
    uint64_t next_id = 0;
    uint64_t answered = 0;
    bool welcomed = false;
    bool leaving = false;
    v1::Closed closed;
  };
  struct Dial {
    int bot;
    Instant not_before;
  };

  void OnFrame(int bot, std::string_view frame) override;
  void OnEnd(int bot, const absl::Status& status) override;
  void OnResult(int bot, const v1::Result& result, Instant now);
  void OnWelcome(int bot, const v1::Welcome& welcome);
  void DialSome();
  void Write(int bot, const v1::Command& command);

  const std::vector<Endpoint> servers_;
  Mind& mind_;
  Recorder& recorder_;
  std::vector<Connection> bots_;
  std::deque<Dial> to_dial_;
  int dialling_ = 0;
  int waiting_ = 0;
  bool expects_results_ = true;
  // Why a bot has given up, and why the latest had to try again.
  absl::Status refusal_, setback_;
  Streams streams_;
};

// Fails unless every one of them answers.
absl::Status CheckServers(const std::vector<Endpoint>& servers);

v1::Command Order(const std::string& verb, const std::string& words = "");

// "not_perceived".
std::string NameOf(v1::Outcome outcome);

}  // namespace umwelt::load
