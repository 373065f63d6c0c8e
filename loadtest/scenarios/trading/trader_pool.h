// A character that plays by itself, one command at a time, as fast as the server lets it.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/bots/scene.h"
#include "services/client/player.h"

namespace umwelt::bots {

// Decides what a bot does. Answered tells of the latest Next.
class Habit {
 public:
  virtual ~Habit() = default;
  virtual std::string Next(const Things& scene) = 0;
  virtual void Answered(const v1::Result& result) = 0;
};

// What has happened to a bot.
struct Experience {
  int results = 0;
  int successes = 0;
  // Speech that came through a relay.
  int overheard = 0;
  // The longest that it went on asking before it got an OK.
  std::chrono::steady_clock::duration longest_wait{};
  // Why each of its streams broke.
  std::vector<std::string> interruptions;
  // The message of each notice of a pause.
  std::vector<std::string> pauses;
};

// Safe to call from any thread. It starts at rest.
class Bot {
 public:
  static constexpr uint64_t kForEver = std::numeric_limits<uint64_t>::max();

  // `habit` is in use until the bot is destroyed, except while it is resting.
  static absl::StatusOr<std::unique_ptr<Bot>> Start(PlayerOptions options, Habit& habit);

  // Gives this many more commands.
  void Play(uint64_t commands = kForEver);
  void Rest() { Play(0); }
  // It is in the world, has every result, and will give no more commands.
  bool resting() const;
  // The latest notice says that commands wait.
  bool paused() const;
  // Not OK once it has given up for good.
  absl::Status status() const;

  Things scene() const;
  Experience experience() const;
  // Starts its experience afresh.
  void Forget();

 private:
  explicit Bot(Habit& habit) : habit_(habit) {}
  void Receive(const v1::PlayResponse& frame);
  void Act();

  Habit& habit_;
  mutable std::mutex mutex_;
  Things scene_;
  Experience experience_;
  absl::Status status_;
  uint64_t commands_left_ = 0;
  bool present_ = false;
  bool asking_ = false;
  bool paused_ = false;
  std::optional<std::chrono::steady_clock::time_point> trying_since_;
  // Last, so that its thread ends before the rest goes.
  std::unique_ptr<Player> player_;
};

}  // namespace umwelt::bots
