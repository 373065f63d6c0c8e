#include "actors/actor_runtime.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <unordered_map>

#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>

#include "actors/rules/core/limits.h"
#include "actors/scheduler.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// Messages that an actor takes before it lets another have its thread. A crowded Place may then
// wait for hundreds of its listeners, so with fewer it could not keep up with their commands.
constexpr size_t kMaxThroughput = 512;

// Groups a shard's rows by the Place that each is in.
std::unordered_map<EntityId, std::vector<v1::Row>> RowsByPlace(std::vector<v1::Row> rows) {
  std::unordered_map<uint64_t, uint64_t> parents;
  for (const v1::Row& row : rows) parents[row.id()] = row.parent();
  std::unordered_map<EntityId, std::vector<v1::Row>> by_place;
  for (v1::Row& row : rows) {
    uint64_t outer = row.id();
    for (int depth = 0; depth <= kMaxContainmentDepth && !IsPlace(EntityId{outer}); ++depth) {
      outer = parents[outer];
    }
    by_place[EntityId{outer}].push_back(std::move(row));
  }
  return by_place;
}

class ActorShard final : public Shard {
 public:
  ActorShard(std::shared_ptr<ShardContext> shard, std::vector<v1::Row> rows)
      : shard_(std::move(shard)) {
    auto by_place = RowsByPlace(std::move(rows));
    const World& world = shard_->host.world;
    for (const auto& [outer, held] : by_place) {
      if (world.FindPlace(outer) == nullptr) orphan_rows_ += held.size();
    }
    for (const v1::Place& place : world.content().places()) {
      if (world.ShardOf(place) != shard_->shard_lease.fence.shard) continue;
      const EntityId id = PlaceId(place.key());
      shard_->places[id] = SpawnPlace(shard_, place, std::move(by_place[id]));
    }
  }
  ActorShard(const ActorShard&) = delete;
  ActorShard& operator=(const ActorShard&) = delete;
  ~ActorShard() override { SendToAll(msg::Quit{}); }

  size_t orphan_rows() const override { return orphan_rows_; }

  Future<> Start() override { return Step(&Place::WhenDurable); }

  void Deliver(std::shared_ptr<const v1::PlaceMessage> message) override {
    const EntityId place{message->to()};
    if (place == kEveryPlace) return SendToAll(msg::Receive{std::move(message)});
    SendTo(place, msg::Receive{std::move(message)});
  }

  void Attach(EntityId place, EntityId character, AttachParams params) override {
    SendTo(place, msg::Attach{character, std::make_shared<AttachRequest>(std::move(params))});
  }

  void RunInPlace(EntityId place, std::function<void(Place&)> task) override {
    SendTo(place, msg::RunInPlace{std::move(task)});
  }

  void ForEachPlace(std::function<void(const PlaceContext&)> look,
                    std::function<void()> done) override {
    const auto step = [look = std::move(look)](Place& rules, const std::function<void()>& stepped) {
      look(rules.context());
      stepped();
    };
    Step(step, std::move(done));
  }

  void ReadSenses(EntityId place, EntityId observer,
                  std::function<void(Perceiver&, Time)> read) override {
    SendTo(place, msg::ReadSenses{observer, std::move(read)});
  }

  Future<> Pause() override { return Step(&Place::Pause); }
  Future<> Stop() override { return Step(&Place::Stop); }

 private:
  template <typename Message>
  void SendTo(EntityId place, Message message) {
    const auto found = shard_->places.find(place);
    if (found != shard_->places.end()) Post(found->second, std::move(message));
  }

  template <typename Message>
  void SendToAll(const Message& message) {
    for (const auto& [id, place] : shard_->places) Post(place, message);
  }

  // Runs `step` in every Place. When the last has called back, calls `done` and sets the future.
  template <typename Action>
  Future<> Step(const Action& step, std::function<void()> done = [] {}) {
    return Future<>::Of([&](const auto& finish) {
      const auto left = std::make_shared<std::atomic<size_t>>(shard_->places.size() + 1);
      const auto one_done = [left, finish, done = std::move(done)] {
        if (--*left != 0) return;
        done();
        finish();
      };
      SendToAll(msg::RunInPlace{[=](Place& rules) { std::invoke(step, rules, one_done); }});
      one_done();
    });
  }

  const std::shared_ptr<ShardContext> shard_;
  size_t orphan_rows_ = 0;
};

caf::actor_system_config& Configure(caf::actor_system_config& config,
                                    const RuntimeOptions& options) {
  using enum RuntimeOptions::Scheduler;
  config.set("scheduler.policy", options.scheduler == kVirtual    ? caf::atom("testing")
                                 : options.scheduler == kStealing ? caf::atom("stealing")
                                                                  : caf::atom("sharing"));
  if (options.scheduler == kLocal) UseLocalScheduler(config, options.slack());
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  config.set("scheduler.max-threads", size_t{options.threads != 0 ? options.threads : cores});
  config.set("scheduler.max-throughput", kMaxThroughput);
  return config;
}

}  // namespace

Time StartingTime(const RuntimeOptions& options) {
  if (options.scheduler == RuntimeOptions::Scheduler::kVirtual) return options.virtual_origin;
  return WallTime();
}

struct ActorRuntime::System {
  explicit System(const RuntimeOptions& options)
      : actors(Configure(config, options)),
        stepper(dynamic_cast<caf::scheduler::test_coordinator*>(&actors.scheduler())),
        node{actors, options, StartingTime(options)} {}

  caf::actor_system_config config;
  caf::actor_system actors;
  // Null unless the scheduler is virtual.
  caf::scheduler::test_coordinator* const stepper;
  NodeContext node;
};

ActorRuntime::ActorRuntime(const RuntimeOptions& options)
    : system_(std::make_unique<System>(options)) {}

ActorRuntime::~ActorRuntime() { AwaitActors(); }

void ActorRuntime::AwaitActors() {
  if (system_->stepper != nullptr) system_->stepper->run();
  while (system_->actors.registry().running() > 0) SleepFor(Millis(1));
}

std::shared_ptr<Shard> ActorRuntime::Open(const ShardHost& host, FencingToken fence,
                                          std::vector<v1::Row> rows) {
  return std::make_shared<ActorShard>(std::make_shared<ShardContext>(system_->node, host, fence),
                                      std::move(rows));
}

Time ActorRuntime::Now() const { return system_->node.Now(); }

bool ActorRuntime::is_virtual() const { return system_->stepper != nullptr; }

void ActorRuntime::Step(size_t messages) { system_->stepper->run(messages); }

void ActorRuntime::Advance(Millis span) {
  caf::scheduler::test_coordinator& stepper = *system_->stepper;
  auto& clock = stepper.clock();
  const auto end = clock.now() + span;
  stepper.run();
  while (clock.has_pending_timeout() && clock.schedule().begin()->first <= end) {
    clock.trigger_timeout();
    stepper.run();
  }
  clock.current_time = end;
}

}  // namespace umwelt
