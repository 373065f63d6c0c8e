#include "services/cluster/reload/reloader.h"

#include <utility>

#include "services/cluster/reload/reload_barrier.h"
#include "services/cluster/reload/world_changes.h"
#include "services/cluster/reload/world_identity.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

// The node that reloads ends its own rest.
constexpr Millis kOwnRestTerm = std::chrono::hours(1);

absl::Status ShardsUnsaved() {
  return absl::UnavailableError("a node's shards could not all be saved in time");
}

}  // namespace

Reloader::Reloader(ShardTable& shards, Writer& writer, AdminCalls& admin_calls,
                   Membership& membership, Meter& meter, std::function<void()> take_up)
    : shards_(shards),
      writer_(writer),
      admin_calls_(admin_calls),
      membership_(membership),
      meter_(meter),
      take_up_(std::move(take_up)) {
  admin_calls_.Register<v1::ReloadOrder>([this](const auto& order) { return Obey(order); });
}

absl::StatusOr<v1::ReloadResponse> Reloader::Reload(v1::World content, bool dry_run) {
  const std::scoped_lock lock(mutex_);
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  v1::ReloadResponse response;
  absl::Status status =
      membership_.Exclusively([&] { return ReloadAlone(std::move(content), dry_run, response); });
  if (!status.ok()) return status;
  response.set_revision(shards_.revision());
  return response;
}

absl::Status Reloader::CatchUp() {
  return shards_.Adopt([this](Store& store) -> absl::StatusOr<Revision> {
    const absl::StatusOr<uint32_t> number = store.NewestNumber();
    if (!number.ok()) return number.status();
    if (*number == shards_.revision()) return Revision{.number = *number};
    auto newest = store.NewestRevision();
    if (!newest.ok()) return newest.status();
    if (!*newest) return absl::DataLossError("the store has lost its world");
    return **std::move(newest);
  });
}

void Reloader::NoteFiles(bool differ) {
  meter_.Adjust(Gauge::kWorldFilesDiffer, int{differ} - int{files_differ_.exchange(differ)});
}

absl::Status Reloader::Obey(const v1::ReloadOrder& order) {
  if (order.step() == v1::ReloadOrder::STEP_RESUME) {
    absl::Status status = CatchUp();
    shards_.EndRest();
    take_up_();
    return status;
  }
  // An order that comes after the revision that it was to make way for is late.
  const bool due =
      order.step() == v1::ReloadOrder::STEP_REST && shards_.revision() <= order.revision();
  if (!due) return absl::OkStatus();
  const bool saved = shards_.Rest(kUnloadTimeout, kRestTerm);
  if (shards_.revision() > order.revision()) shards_.EndRest();
  return saved ? absl::OkStatus() : ShardsUnsaved();
}

absl::Status Reloader::ReloadAlone(v1::World content, bool dry_run, v1::ReloadResponse& response) {
  // Another node may have reloaded a moment ago.
  if (absl::Status caught_up = CatchUp(); !caught_up.ok()) return caught_up;
  if (IsSameWorld(content, shards_.world()->content())) return absl::OkStatus();
  if (absl::Status own = RequireSameId(content, shards_.world()->content()); !own.ok()) return own;
  response.set_changed(true);
  for (auto& changes : ChangesBetween(shards_.world()->content(), content)) {
    *response.add_changes() = std::move(changes);
  }
  // Whatever can be refused is, before any player has to wait.
  const auto foreseen = writer_.Call(
      [&](Store& store) { return store.PreviewPublish(shards_.world()->content(), content); });
  if (!foreseen.ok()) return foreseen.status();
  const absl::StatusOr<std::set<NodeId>> others = CallTheRoll(response);
  if (!others.ok()) return others.status();
  if (!dry_run) return Replace(content, *others, response);
  response.mutable_resettled()->Assign(foreseen->begin(), foreseen->end());
  return absl::OkStatus();
}

absl::StatusOr<std::set<NodeId>> Reloader::CallTheRoll(v1::ReloadResponse& response) {
  v1::ReloadOrder order;
  order.set_step(v1::ReloadOrder::STEP_ASK);
  std::set<NodeId> present;
  for (const NodeId node : admin_calls_.Others()) {
    const absl::Status answer = admin_calls_.RunOn(node, order);
    if (absl::IsUnimplemented(answer)) {
      return absl::FailedPreconditionError(
          "a node of an older release cannot reload; finish the upgrade first");
    }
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
  log::Info("reloading", {{"revision", shards_.revision()}, {"other_nodes", others.size()}});
  const auto start = std::chrono::steady_clock::now();
  ReloadBarrier barrier(admin_calls_, others, shards_.revision(), kRestTerm);
  absl::Status status =
      shards_.Rest(kUnloadTimeout, kOwnRestTerm) ? absl::OkStatus() : ShardsUnsaved();
  if (status.ok()) {
    barrier.AwaitRest();
    status = shards_.Adopt([&](Store& store) -> absl::StatusOr<Revision> {
      // Or writes of the old revision, which are waiting to be tried again, would come after it.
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
  shards_.EndRest();
  take_up_();
  for (std::string& fault : barrier.AwaitResumption()) response.add_absent(std::move(fault));

  const auto pause = std::chrono::ceil<Millis>(std::chrono::steady_clock::now() - start);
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
