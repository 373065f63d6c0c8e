// What the actors of one shard share, and the shell that each of them runs in.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "actors/tsan_annotations.h"
#include "actors/messages.h"
#include "actors/actor_runtime.h"

namespace umwelt {

// What all the shards of a node share.
struct Backstage {
  Time Now() const {
    return origin + std::chrono::floor<Millis>(system.clock().now() - clock_at_origin);
  }

  caf::actor_system& system;
  const StageOptions options;
  // The actor clock is steady, so the world's time never jumps while the node runs.
  const Time origin;
  const caf::actor_clock::time_point clock_at_origin = system.clock().now();
  std::atomic<int64_t> queued_thoughts = 0;
};

struct Troupe : std::enable_shared_from_this<Troupe> {
  Troupe(Backstage& backstage, ShardHost shard_host, Lease lease)
      : backstage(backstage),
        host(std::move(shard_host)),
        tenancy(host.world, lease, backstage.options.pacing) {}

  void Report(const Fault& fault) const {
    host.meter.Count(Counter::kRuleFaults, 1);
    host.faulted(fault);
  }

  Backstage& backstage;
  const ShardHost host;
  Tenancy tenancy;
  // Complete before any of them gets a message.
  std::map<EntityId, PlaceActor> places;
};

class Thoughts {
 public:
  Thoughts(Backstage& backstage, Meter& meter, int64_t count)
      : backstage_(backstage), meter_(meter), count_(count) {
    Adjust(count_);
  }
  Thoughts(const Thoughts&) = delete;
  Thoughts& operator=(const Thoughts&) = delete;
  ~Thoughts() { Adjust(-count_); }

 private:
  void Adjust(int64_t change) {
    backstage_.queued_thoughts += change;
    meter_.Adjust(Gauge::kQueuedThoughts, change);
  }

  Backstage& backstage_;
  Meter& meter_;
  const int64_t count_;
};

// Holds one in a gauge for as long as it lives.
class Counted {
 public:
  Counted(Meter& meter, Gauge gauge) : meter_(meter), gauge_(gauge) { meter_.Adjust(gauge_, 1); }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { meter_.Adjust(gauge_, -1); }

 private:
  Meter& meter_;
  const Gauge gauge_;
};

// An actor that hands each message to a plain class, its Role, which has an `On` for each. If
// that throws, the role's `Fail` is given the cause.
template <typename Role, typename Letter>
class Shell : public Ordered<typename ActorOf<Letter>::base> {
 public:
  using Actor = ActorOf<Letter>;

  template <typename Setup>
  Shell(caf::actor_config& config, std::shared_ptr<Troupe> troupe, Setup&& setup)
      : Shell::Ordered(config), troupe_(std::move(troupe)) {
    role_.emplace(*this, troupe_, std::forward<Setup>(setup));
  }

  ~Shell() override { this->Acquire(); }

  typename Actor::behavior_type make_behavior() override {
    return {[this](Letter& letter) {
      this->Acquire();
      std::visit([this](auto& message) { this->Handle(message); }, letter.message);
      this->Release();
    }};
  }

  // Whatever still holds a handle to this actor must not keep alive what the role holds.
  void on_exit() override {
    role_.reset();
    troupe_.reset();
    this->Release();
  }

 private:
  void Handle(msg::Quit& /*message*/) { this->quit(); }

  template <typename Message>
  void Handle(Message& message) {
    // An operator's requests are no load, so that being watched moves no shard.
    if (!troupe_->host.permitted(!std::is_same_v<Message, msg::Oversee>)) return this->quit();
    try {
      role_->On(message);
    } catch (const std::exception& error) {
      role_->Fail(error.what());
    }
  }

  std::shared_ptr<Troupe> troupe_;
  std::optional<Role> role_;
};

PlaceActor SpawnPlace(const std::shared_ptr<Troupe>& troupe, const v1::Place& place,
                      std::vector<v1::Row> rows);
EntityActor SpawnEntity(const std::shared_ptr<Troupe>& troupe, effect::Awaken entity);
RelayActor SpawnRelay(const std::shared_ptr<Troupe>& troupe, effect::Awaken relay);

struct BrainSetup {
  EntityActor body;
  EntityId id;
  std::string label;
  const v1::Kind* kind;
  // See msg::Recollected.
  std::string_view state;
  uint64_t seed;
};

BrainActor SpawnBrain(const std::shared_ptr<Troupe>& troupe, BrainSetup setup);

}  // namespace umwelt
