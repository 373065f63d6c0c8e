#include "actors/actor_runtime.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>

#include "actors/actor_shard.h"
#include "actors/rules/core/limits.h"
#include "actors/scheduler.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// Messages that an actor takes before it lets another have its thread. A crowded Place may then
// wait for hundreds of its listeners, so with fewer it could not keep up with their commands.
constexpr size_t kMaxThroughput = 512;

// CAF dereferences a null pointer if it spawns a function with no arguments.
TimerActor::behavior_type KeepTime(TimerActor::pointer self, bool /*unused*/) {
  return {[self](ToTimer& envelope) {
    auto* call = std::get_if<msg::Call>(&envelope.message);
    if (call == nullptr) return self->quit();
    if (call->after == Millis(0)) return call->call();
    self->delayed_send(self, call->after, ToTimer{msg::Call{Millis(0), std::move(call->call)}});
  }};
}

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
        node{actors, options, StartingTime(options)} {
    node.timer = actors.spawn<caf::lazy_init>(KeepTime, false);
  }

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
  Post(system_->node.timer, msg::Quit{});
  if (system_->stepper != nullptr) system_->stepper->run();
  while (system_->actors.registry().running() > 0) SleepFor(Millis(1));
}

std::shared_ptr<Shard> ActorRuntime::Open(const ShardHost& host, FencingToken fence,
                                          std::vector<v1::Row> rows) {
  return OpenShard(std::make_shared<ShardContext>(system_->node, host, fence), std::move(rows));
}

Time ActorRuntime::Now() const { return system_->node.Now(); }

void ActorRuntime::After(Millis wait, std::function<void()> call) {
  Post(system_->node.timer, msg::Call{wait, std::move(call)});
}

Millis ActorRuntime::flush_interval() const { return system_->node.options.timing.flush_interval; }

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
