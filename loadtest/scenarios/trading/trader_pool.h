// Traders that play on a background thread, one command at a time, as fast as the server lets them.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "loadtest/bots/bot_pool.h"
#include "loadtest/scenarios/trading/trader.h"

namespace umwelt::load {

struct BotHistory {
  int results = 0;
  int successes = 0;
  // Speech that came through a relay.
  int overheard = 0;
  // From a command, through any refusals, to the next OK.
  SteadyClock::duration longest_wait{};
  // Why each stream broke.
  std::vector<std::string> interruptions;
  // The first OK for a command that was sent after the latest of those.
  std::optional<Instant> resumed;
};

struct TraderBot {
  const std::string& name() const { return trader.config().name; }
  // The bot is in the world, has every result, and will send no more commands.
  bool idle() const { return present && !waiting && commands_left == 0; }

  int number = 0;
  Trader trader;
  std::string token;
  int server = 0;
  Scene scene;
  BotHistory history;
  // The latest on this stream.
  v1::Notice notice;
  // Set once the bot has given up for good.
  std::optional<Disconnect> gave_up;
  bool present = false;
  bool waiting = false;
  uint64_t commands_left = 0;
  std::optional<Instant> trying_since;
  Millis heartbeat{};
  Instant last_frame;
};

// Safe to call from any thread.
class TraderPool final : BotBehaviour {
 public:
  static constexpr uint64_t kForEver = std::numeric_limits<uint64_t>::max();

  TraderPool(std::vector<Endpoint> servers, int bots);

  // Replaces the bot, which must be idle, by one with a new stream and an empty history.
  void Join(int number, Trader trader, const std::string& token, int server);
  // The bot will send this many more commands.
  void Play(int number, uint64_t commands);
  void ClearHistories();
  // Leaves the time until now out of each bot's longest wait.
  void RestartWaits();

  // These return copies.
  TraderBot operator[](int number) const;
  std::vector<TraderBot> All() const;

 private:
  void OnPercept(int number, std::string_view percept, Instant now) override;
  void OnFrame(int number, const v1::PlayResponse& frame) override;
  void OnResult(int number, const PendingCommand& sent, const v1::Result& result) override;
  void OnDisconnect(int number, const Disconnect& disconnect) override;
  void RedialSilentStreams();
  void SendNext(TraderBot& bot);

  mutable std::mutex mutex_;
  std::map<int, TraderBot> bots_;
  Recorder unused_recorder_;
  BotPool pool_;
  // Last, so that it ends before the other members are destroyed.
  std::jthread thread_;
};

}  // namespace umwelt::load
