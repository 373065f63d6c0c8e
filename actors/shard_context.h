// What the actors of one shard share, and the CAF actor that each of them runs in.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "actors/actor_runtime.h"
#include "actors/instance_ids.h"
#include "actors/messages.h"
#include "actors/tsan_annotations.h"

namespace umwelt {

// What all the shards of a node share.
struct NodeContext {
  Time Now() const {
    return origin + std::chrono::floor<Millis>(system.clock().now() - clock_at_origin);
  }

  // From any thread. CAF leaves the caller holding its logger, and cannot shut down while any
  // thread does. The writer's thread, which may open an instance, outlives the actors.
  template <typename Actor, typename... Args>
  auto Spawn(Args&&... args) {
    auto actor = system.spawn<Actor, caf::lazy_init>(std::forward<Args>(args)...);
    caf::logger::set_current_actor_system(nullptr);
    return actor;
  }

  caf::actor_system& system;
  const RuntimeOptions options;
  // The actor clock is steady, so the world's time never jumps while the node runs.
  const Time origin;
  const caf::actor_clock::time_point clock_at_origin = system.clock().now();
  std::atomic<int64_t> queued_thoughts = 0;
  // See ActorRuntime::After.
  TimerActor timer;
};

// An instance has one of its own.
struct ShardContext : std::enable_shared_from_this<ShardContext> {
  ShardContext(NodeContext& node, ShardHost shard_host, FencingToken fence)
      : node(node),
        host(std::move(shard_host)),
        fence(fence),
        shard_lease(host.world, fence, node.options.timing),
        seed(Mix(node.options.seed, fence.epoch)) {}
  ShardContext(ShardContext& outer, Instance instance)
      : node(outer.node),
        host(outer.host),
        fence(outer.fence),
        shard_lease(outer.shard_lease, std::move(instance)),
        seed(Mix(outer.seed, Raw(shard_lease.NewId()))) {}

  void Send(v1::PlaceMessage message) const {
    ids.Out(message);
    host.router.Send(std::make_shared<const v1::PlaceMessage>(std::move(message)));
  }

  void Report(const Fault& fault) const {
    host.meter.Count(Counter::kRuleFaults, 1);
    host.faulted(fault);
  }

  NodeContext& node;
  const ShardHost host;
  const FencingToken fence;
  ShardLease shard_lease;
  const InstanceIds ids{shard_lease, fence};
  const uint64_t seed;
  // Complete before any Place gets a message.
  std::map<EntityId, PlaceActor> places;
};

// Adds to a gauge for as long as it lives.
class GaugeGuard {
 public:
  GaugeGuard(Meter& meter, Gauge gauge, int64_t amount = 1)
      : meter_(meter), gauge_(gauge), amount_(amount) {
    meter_.Adjust(gauge_, amount_);
  }
  GaugeGuard(const GaugeGuard&) = delete;
  GaugeGuard& operator=(const GaugeGuard&) = delete;
  ~GaugeGuard() { meter_.Adjust(gauge_, -amount_); }

  int64_t amount() const { return amount_; }

 private:
  Meter& meter_;
  const Gauge gauge_;
  const int64_t amount_;
};

class QueuedThoughts {
 public:
  QueuedThoughts(NodeContext& node, Meter& meter, int64_t count)
      : node_(node), gauge_(meter, Gauge::kQueuedThoughts, count) {
    node_.queued_thoughts += count;
  }
  ~QueuedThoughts() { node_.queued_thoughts -= gauge_.amount(); }

 private:
  NodeContext& node_;
  const GaugeGuard gauge_;
};

// An actor that passes each message to a plain class, the Handler, which has an `On` for each. If
// that throws, the Handler's `Fail` is given the cause.
template <typename Handler, typename Envelope>
class HandlerActor : public TsanAnnotated<typename ActorOf<Envelope>::base> {
 public:
  using Actor = ActorOf<Envelope>;

  template <typename Setup>
  HandlerActor(caf::actor_config& config, std::shared_ptr<ShardContext> shard, Setup&& setup)
      : HandlerActor::TsanAnnotated(config), shard_(std::move(shard)) {
    handler_.emplace(*this, shard_, std::forward<Setup>(setup));
  }

  ~HandlerActor() override { this->Acquire(); }

  typename Actor::behavior_type make_behavior() override {
    return {[this](Envelope& envelope) {
      this->Acquire();
      std::visit([this](auto& message) { this->Handle(message); }, envelope.message);
      this->Release();
    }};
  }

  // A remaining handle to this actor must not keep the Handler's resources alive.
  void on_exit() override {
    handler_.reset();
    shard_.reset();
    this->Release();
  }

 private:
  void Handle(msg::Quit& /*message*/) { this->quit(); }

  template <typename Message>
  void Handle(Message& message) {
    // An operator's requests do not count as load, so that watching a shard does not move it.
    if (!shard_->host.may_run(!std::is_same_v<Message, msg::RunInPlace>)) return this->quit();
    try {
      handler_->On(message);
    } catch (const std::exception& error) {
      handler_->Fail(error.what());
    }
  }

  std::shared_ptr<ShardContext> shard_;
  std::optional<Handler> handler_;
};

PlaceActor SpawnPlace(const std::shared_ptr<ShardContext>& shard, const v1::Place& place,
                      std::vector<v1::Row> rows);
EntityActor SpawnEntity(const std::shared_ptr<ShardContext>& shard, effect::StartActors entity);
RelayActor SpawnRelay(const std::shared_ptr<ShardContext>& shard, effect::StartActors relay);

struct BrainSetup {
  EntityActor entity;
  EntityId id;
  std::string label;
  const v1::Kind* kind;
  // See msg::BrainSaved.
  std::string_view state;
  uint64_t seed;
};

BrainActor SpawnBrain(const std::shared_ptr<ShardContext>& shard, BrainSetup setup);

}  // namespace umwelt
