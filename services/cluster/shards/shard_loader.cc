#include "services/cluster/shards/shard_loader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kStepPollInterval(50);

void LogFault(const Fault& fault) {
  log::Error("rule fault", {{"place", fault.place},
                            {"entity", Raw(fault.entity)},
                            {"consequence", std::string(fault.consequence)},
                            {"cause", fault.cause}});
}

// Returns whether every shard finished the step in time. A discarded shard is not waited for.
bool RunOnAll(ActorRuntime& runtime, const std::vector<ShardInstance>& instances,
              Future<> (Shard::*step)(), Millis timeout) {
  std::vector<std::pair<const LeaseGate*, Future<>>> steps;
  for (const ShardInstance& instance : instances) {
    if (const auto shard = instance.shard.lock())
      steps.emplace_back(instance.gate.get(), std::invoke(step, *shard));
  }
  for (const auto& [gate, done] : steps) {
    while (!gate->closed() && !runtime.Await(done, SteadyClock::now() + kStepPollInterval)) {
      timeout -= kStepPollInterval;
      if (timeout <= Millis(0)) return false;
    }
  }
  return true;
}

}  // namespace

absl::Status ShardLoader::Assign(const std::set<ShardId>& shards, Instant deadline) {
  auto lock = revision_.Lock();
  shards_.Assign(shards, deadline);
  lock.unlock();
  return LoadAssigned();
}

absl::Status ShardLoader::LoadAssigned() {
  const auto lock = revision_.Lock();
  if (revision_.suspended()) return absl::OkStatus();
  absl::Status status;
  std::set<ShardId> loaded;
  for (const ShardId id : shards_.All()) {
    if (!shards_.NeedsLoading(id) || HasPassed(shards_.assigned_until())) continue;
    const absl::Status one = Load(id);
    if (one.ok()) loaded.insert(id);
    status.Update(one);
  }
  // Only once all are loaded, so that their Places' first messages to each other are not dropped.
  for (const ShardId id : loaded) {
    if (const auto shard = shards_.Find(id)) shard->Start();
  }
  if (!HasPassed(shards_.assigned_until())) revision_.FinishReload();
  const bool sweep = runtime_.Now() >= next_sweep_;
  if (sweep) next_sweep_ = runtime_.Now() + kArrivalSweepInterval;
  for (const ShardId id : sweep ? shards_.All() : loaded) {
    if (shards_.Find(id) != nullptr) AnnounceArrivals(id);
  }
  return status;
}

bool ShardLoader::Unload(const std::set<ShardId>& shards, Millis timeout) {
  const auto lock = revision_.Lock();
  return SaveAndClose(shards, timeout);
}

bool ShardLoader::UnloadForReload(Millis timeout, Millis suspension) {
  const auto lock = revision_.Lock();
  revision_.Suspend(kNoDeadline);
  const bool saved = SaveAndClose(shards_.All(), timeout);
  shards_.Assign({}, Instant());
  revision_.Suspend(SteadyClock::now() + suspension);
  return saved;
}

absl::Status ShardLoader::Load(ShardId id) {
  auto stored = writer_.Call([id](Store& store) { return store.LoadShard(id); });
  if (!stored.ok()) {
    shards_.NoteLoadError(id, stored.status());
    return stored.status();
  }
  const std::string region = shards_.RegionOf(id);
  log::Debug("shard loaded",
             {{"shard", region}, {"epoch", stored->fence.epoch}, {"rows", stored->rows.size()}});
  const auto gate = std::make_shared<LeaseGate>(shards_.assigned_until());
  // The host keeps the World alive, since actors may outlive its revision.
  const std::shared_ptr<const World> world = shards_.world();
  const ShardHost host{
      *world,
      writer_,
      router_,
      meter_,
      [this](FencingToken fence, const std::string& cause) { shards_.Discard(fence, cause); },
      [gate, world](bool counted) { return gate->Pass(counted); },
      [this](const v1::DialogTrace& trace) { dialog_.Add(trace); },
      LogFault,
      [this](const v1::Chat& line) { channels_.Publish(line); }};
  const auto shard = runtime_.Open(host, stored->fence, std::move(stored->rows));
  if (shard->orphan_rows() > 0) {
    log::Error("rows are in no Place; run umwelt audit",
               {{"shard", region}, {"rows", shard->orphan_rows()}});
  }
  shards_.Add({stored->fence, gate, shard});
  router_.NoteRunning(stored->fence);
  return absl::OkStatus();
}

bool ShardLoader::SaveAndClose(const std::set<ShardId>& shards, Millis timeout) {
  // Actors that are blocked by the LeaseGate cannot save their state.
  if (lease_.lapsed()) timeout = Millis(0);
  const std::vector<ShardInstance> instances = shards_.Unassign(shards);
  const bool saved =
      RunOnAll(runtime_, instances, &Shard::Pause, timeout) &&
      RunOnAll(runtime_, instances, &Shard::Stop, timeout) &&
      std::ranges::none_of(instances, [](const auto& each) { return each.gate->closed(); });
  shards_.Close(shards);
  return saved;
}

void ShardLoader::AnnounceArrivals(ShardId id) {
  const auto arrivals = writer_.Call([id](Store& store) { return store.Arrivals(id); });
  if (!arrivals.ok()) return;
  for (const Claim& arrival : *arrivals) {
    auto notice = std::make_shared<v1::PlaceMessage>();
    notice->set_to(Raw(arrival.place));
    notice->mutable_arrival()->set_entity(Raw(arrival.entity));
    notice->mutable_arrival()->set_instance(arrival.instance);
    router_.Send(std::move(notice));
  }
}

}  // namespace umwelt
