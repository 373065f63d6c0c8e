#include "services/cluster/reload/reloader.h"

#include <utility>

#include "services/cluster/reload/reload_barrier.h"
#include "services/cluster/reload/world_changes.h"
#include "services/cluster/reload/world_identity.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

// The reloading node ends its own suspension.
constexpr Millis kOwnSuspensionTimeout = std::chrono::hours(1);

absl::Status ShardsUnsaved() {
  return absl::UnavailableError("a node's shards could not all be saved in time");
}

}  // namespace

Reloader::Reloader(const ShardTable& shards, CurrentRevision& revision, ShardLoader& loader,
                   Writer& writer, AdminCalls& admin_calls, ClusterControl& control, Meter& meter,
                   std::function<void()> load_shards)
    : shards_(shards),
      revision_(revision),
      loader_(loader),
      writer_(writer),
      admin_calls_(admin_calls),
      control_(control),
      meter_(meter),
      load_shards_(std::move(load_shards)) {
  admin_calls_.Register<v1::ReloadOrder>([this](const auto& order) { return HandleOrder(order); });
}

absl::StatusOr<v1::ReloadResponse> Reloader::Reload(v1::World content, bool dry_run) {
  const std::scoped_lock lock(mutex_);
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  v1::ReloadResponse response;
  absl::Status status = control_.Exclusively(
      [&] { return ReloadExclusively(std::move(content), dry_run, response); });
  if (!status.ok()) return status;
  response.set_revision(revision_.number());
  return response;
}

absl::Status Reloader::CatchUp() {
  return revision_.SwitchTo([this](Store& store) -> absl::StatusOr<Revision> {
    const absl::StatusOr<uint32_t> number = store.NewestRevisionNumber();
    if (!number.ok()) return number.status();
    if (*number == revision_.number()) return Revision{.number = *number};
    auto newest = store.NewestRevision();
    if (!newest.ok()) return newest.status();
    if (!*newest) return absl::DataLossError("the store has lost its world");
    return **std::move(newest);
  });
}

void Reloader::NoteFiles(bool differ) {
  meter_.Adjust(Gauge::kWorldFilesDiffer, int{differ} - int{files_differ_.exchange(differ)});
}

absl::Status Reloader::HandleOrder(const v1::ReloadOrder& order) {
  if (order.step() == v1::ReloadOrder::STEP_RESUME) {
    absl::Status status = CatchUp();
    revision_.Resume();
    load_shards_();
    return status;
  }
  // An order to suspend is stale if this node has switched to a later revision.
  const bool due =
      order.step() == v1::ReloadOrder::STEP_SUSPEND && revision_.number() <= order.revision();
  if (!due) return absl::OkStatus();
  const bool saved = loader_.UnloadForReload(kUnloadTimeout, kSuspensionTimeout);
  if (revision_.number() > order.revision()) revision_.Resume();
  return saved ? absl::OkStatus() : ShardsUnsaved();
}

absl::Status Reloader::ReloadExclusively(v1::World content, bool dry_run,
                                         v1::ReloadResponse& response) {
  // Another node may have reloaded a moment ago.
  if (absl::Status caught_up = CatchUp(); !caught_up.ok()) return caught_up;
  if (IsSameWorld(content, shards_.world()->content())) return absl::OkStatus();
  if (absl::Status own = RequireSameId(content, shards_.world()->content()); !own.ok()) return own;
  response.set_changed(true);
  for (auto& changes : ChangesBetween(shards_.world()->content(), content)) {
    *response.add_changes() = std::move(changes);
  }
  // Every check that can refuse the reload comes before any player has to wait.
  const auto preview = writer_.Call(
      [&](Store& store) { return store.PreviewPublish(shards_.world()->content(), content); });
  if (!preview.ok()) return preview.status();
  const std::set<NodeId> others = PingOthers(response);
  if (!dry_run) return Replace(content, others, response);
  response.mutable_resettled()->Assign(preview->begin(), preview->end());
  return absl::OkStatus();
}

std::set<NodeId> Reloader::PingOthers(v1::ReloadResponse& response) {
  v1::ReloadOrder order;
  order.set_step(v1::ReloadOrder::STEP_PING);
  std::set<NodeId> present;
  for (const NodeId node : admin_calls_.Others()) {
    const absl::Status answer = admin_calls_.RunOn(node, order);
    if (answer.ok()) {
      present.insert(node);
    } else {
      response.add_absent(std::string(answer.message()));
    }
  }
  return present;
}

absl::Status Reloader::Replace(const v1::World& content, const std::set<NodeId>& others,
                               v1::ReloadResponse& response) {
  log::Info("reloading", {{"revision", revision_.number()}, {"other_nodes", others.size()}});
  const auto start = SteadyClock::now();
  ReloadBarrier barrier(admin_calls_, others, revision_.number(), kSuspensionTimeout);
  absl::Status status = loader_.UnloadForReload(kUnloadTimeout, kOwnSuspensionTimeout)
                            ? absl::OkStatus()
                            : ShardsUnsaved();
  if (status.ok()) {
    barrier.AwaitSuspension();
    status = revision_.SwitchTo([&](Store& store) -> absl::StatusOr<Revision> {
      // Otherwise writes of the old revision that await a retry would follow the publication.
      if (absl::Status health = writer_.Health(); !health.ok()) return health;
      absl::StatusOr<Revision> published = store.Publish(content);
      if (absl::IsUnavailable(published.status())) {
        return absl::UnavailableError(
            fmt::format("{}; `umwelt admin status` will show whether the revision was stored",
                        std::string(published.status().message())));
      }
      if (!published.ok()) return published;
      response.mutable_resettled()->Assign(published->resettled.begin(),
                                           published->resettled.end());
      LogPublication(*published);
      return published;
    });
  }
  barrier.End();
  revision_.Resume();
  load_shards_();
  for (std::string& error : barrier.AwaitResumption()) response.add_absent(std::move(error));

  const auto pause = std::chrono::ceil<Millis>(SteadyClock::now() - start);
  response.set_pause_ms(pause.count());
  meter_.Observe(Timing::kReloadPause, pause);
  if (status.ok()) meter_.Count(Counter::kReloads, 1);
  return status;
}

void LogPublication(const Revision& revision) {
  log::Info("world published", {{"revision", revision.number}});
  for (const std::string& note : revision.resettled) log::Info("resettled", {{"what", note}});
}

}  // namespace umwelt
