// Fakes of what a gateway depends on.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "actors/meter.h"
#include "services/cluster/sessions/world_service.h"

namespace umwelt {

inline constexpr std::chrono::seconds kTestTimeout(60);

// A value that other threads change.
template <typename Value>
class Watched {
 public:
  template <typename Change>
  void Update(Change change) {
    const std::lock_guard lock(mutex_);
    change(value_);
    changed_.notify_all();
  }

  template <typename Condition>
  [[nodiscard]] bool Await(Condition condition) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kTestTimeout, [&] { return condition(value_); });
  }

  Value Get() {
    const std::lock_guard lock(mutex_);
    return value_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  Value value_;
};

inline EncodedPercept PerceptSaying(const std::string& text) {
  v1::PlayResponse response;
  response.add_percepts()->set_text(text);
  return std::make_shared<const std::string>(response.SerializeAsString());
}

inline v1::Result ResultFor(uint64_t id, const std::string& verb = "say",
                            v1::Outcome outcome = v1::OUTCOME_OK) {
  v1::Result result;
  result.set_command_id(id);
  result.set_verb(verb);
  result.set_outcome(outcome);
  return result;
}

// Like a real session, this calls its stream while it holds the lock that its own methods take.
class FakeSession final : public Session {
 public:
  struct Seen {
    std::vector<uint64_t> submitted;
    std::vector<uint64_t> acknowledged;
    std::vector<uint32_t> steers;
    // For each of those, how many commands came before it.
    std::vector<size_t> commands_before_steer;
    int ends = 0;
  };

  FakeSession(EntityId character, PerceptOptions percepts, std::shared_ptr<PlayerStream> stream,
              bool answers)
      : character(character), percepts(percepts), stream(std::move(stream)), answers_(answers) {}

  void Submit(v1::Command command) override {
    seen.Update([&](Seen& now) {
      now.submitted.push_back(command.id());
      if (answers_) stream->Deliver({{PerceptSaying(command.text())}, {ResultFor(command.id())}});
    });
  }
  void Steer(const v1::Steer& steer) override {
    seen.Update([&](Seen& now) {
      now.steers.push_back(steer.number());
      now.commands_before_steer.push_back(now.submitted.size());
    });
  }
  void Acknowledge(uint64_t id) override {
    seen.Update([&](Seen& now) { now.acknowledged.push_back(id); });
  }
  void End() override {
    seen.Update([](Seen& now) { ++now.ends; });
  }

  void Deliver(Frame frame) {
    seen.Update([&](Seen&) { stream->Deliver(std::move(frame)); });
  }
  void Answer(uint64_t id) { Deliver({{}, {ResultFor(id)}}); }
  bool AwaitSubmitted(size_t count) {
    return seen.Await([&](const Seen& now) { return now.submitted.size() >= count; });
  }
  bool AwaitSteer(uint32_t number) {
    return seen.Await(
        [&](const Seen& now) { return !now.steers.empty() && now.steers.back() == number; });
  }
  bool AwaitEnd() {
    return seen.Await([](const Seen& now) { return now.ends == 1; });
  }

  const EntityId character;
  const PerceptOptions percepts;
  const std::shared_ptr<PlayerStream> stream;
  Watched<Seen> seen;

 private:
  const bool answers_;
};

class FakeWorldService final : public WorldService {
 public:
  std::shared_ptr<const v1::World> Content() const override;
  absl::StatusOr<v1::Row> NewCharacterRow(const std::string& name, const std::string& kind,
                                          const std::string& place) const override;
  std::shared_ptr<Session> Join(EntityId character, const JoinOptions& options,
                                std::shared_ptr<PlayerStream> stream) override;
  absl::Status RunAdmin(const google::protobuf::Message& request,
                        google::protobuf::Message& response) override;
  v1::TraceResponse PollDialog(v1::TracePoll& /*poll*/) override { return {}; }
  static v1::StatusResponse Status();
  static absl::StatusOr<v1::InspectResponse> Inspect(const v1::InspectRequest& request);
  static absl::StatusOr<v1::SpawnResponse> Spawn(const v1::SpawnRequest& request);
  absl::Status Kick(const v1::KickRequest& request);
  void Disconnect(const v1::DisconnectOrder& order);
  static absl::Status NoShards() { return absl::UnavailableError("no shard is running"); }

  // Waits for the join with this number, from 0.
  FakeSession& Joined(size_t number = 0);

  // Whether the fake sends welcomes and results itself, or leaves them to the test.
  bool welcomes = true;
  bool answers = true;
  Watched<std::vector<std::shared_ptr<FakeSession>>> sessions;
};

class RecordingMeter final : public Meter {
 public:
  struct Readings {
    std::map<Counter, uint64_t> counters;
    std::map<Gauge, int64_t> gauges;
    // As "verb outcome".
    std::vector<std::string> answers;
    std::map<std::string, int> closes;
  };

  void Count(Counter counter, uint64_t amount) override {
    readings.Update([&](Readings& now) { now.counters[counter] += amount; });
  }
  void Adjust(Gauge gauge, int64_t change) override {
    readings.Update([&](Readings& now) { now.gauges[gauge] += change; });
  }
  void CommandAnswered(std::string_view verb, std::string_view outcome, Seconds) override {
    readings.Update([&](Readings& now) {
      now.answers.push_back(std::string(verb) + ' ' + std::string(outcome));
    });
  }
  void StreamClosed(std::string_view reason) override {
    readings.Update([&](Readings& now) { ++now.closes[std::string(reason)]; });
  }

  bool AwaitClose(const std::string& reason) {
    return readings.Await([&](const Readings& now) { return now.closes.contains(reason); });
  }

  Watched<Readings> readings;
};

}  // namespace umwelt
