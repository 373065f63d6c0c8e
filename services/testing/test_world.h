// The world of one test: a real node, on a store in memory, in virtual time.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>

#include "actors/rules/core/script_note.h"
#include "services/cluster/node.h"
#include "services/testing/scripted_player.h"

namespace umwelt::tester {

class TestWorld final : private Meter {
 public:
  // What is let pass after each act, so that all who perceive it have been told.
  static constexpr Millis kSettlingTime{250};
  static constexpr Millis kMaxAnswerTime = std::chrono::minutes(10);
  static constexpr Millis kMaxAge = std::chrono::years(10);
  static constexpr uint64_t kMaxBrainCycles = 1'000'000;

  // `content` must outlive it.
  TestWorld(const v1::World& content, uint64_t seed) : content_(content), seed_(seed) {}
  TestWorld(const TestWorld&) = delete;
  TestWorld& operator=(const TestWorld&) = delete;
  ~TestWorld() override { DropNode(); }

  // Call it first. After an error of this or of Restart, the world cannot be used.
  absl::Status Start();
  enum class Ending { kClean, kCrash };
  // The players who were connected connect again.
  absl::Status Restart(Ending ending, Millis downtime);
  bool running() const { return node_ != nullptr; }

  Time Now() { return node_->runtime().Now(); }
  absl::Status Wait(Millis span);

  // Makes an account, and logs it in. `kind` and `place` may be empty. Returns its number.
  absl::StatusOr<size_t> AddPlayer(const std::string& typed_name, const std::string& kind,
                                   const std::string& place);
  ScriptedPlayer& player(size_t number) { return *players_.at(number); }
  absl::Status LogIn(size_t number);
  // Ends the stream. The character lingers.
  absl::Status Disconnect(size_t number);
  // Returns once the character is parked.
  absl::Status LogOut(size_t number);
  // Gives the command its id, and returns once the world has settled after its result.
  absl::StatusOr<v1::Result> Submit(size_t number, v1::Command command);

  WorldService& service() { return *node_; }
  // The keys of a kind and of its subkinds.
  absl::StatusOr<std::set<std::string_view>> KindsUnder(const std::string& kind) const;
  // How many there are of those, in all the store's rows.
  absl::StatusOr<uint64_t> Total(const std::string& kind);
  // The scripts' prints and faults, and the engine's faults, since the last call.
  ScriptNotes TakeNotes() { return std::exchange(notes_, {}); }

 private:
  // Meter
  void Count(Counter counter, uint64_t amount) override;
  void ScriptNoted(const ScriptNote& note) override { notes_.push_back(note); }

  absl::Status StartNode();
  void DropNode();
  void Join(const std::shared_ptr<ScriptedPlayer>& player);
  absl::Status AwaitWelcome(const ScriptedPlayer& player);
  // Lets time pass until `done`, for up to kMaxAnswerTime, and then lets the world settle.
  bool AdvanceUntil(absl::FunctionRef<bool()> done);
  absl::Status CheckAge(Millis more);

  const v1::World& content_;
  const uint64_t seed_;
  RuntimeOptions options_;
  uint64_t starts_ = 0;
  uint64_t brain_cycles_ = 0;
  ScriptNotes notes_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Node> node_;
  std::vector<std::shared_ptr<ScriptedPlayer>> players_;
};

}  // namespace umwelt::tester
