#include "services/cluster/shards/current_revision.h"

#include <memory>
#include <set>
#include <utility>

#include "actors/rules/rulebook.h"
#include "services/logging/log.h"

namespace umwelt {

absl::Status WorldIsReloading() {
  return absl::UnavailableError("the world is being reloaded; try again");
}

CurrentRevision::CurrentRevision(Revision first, ShardTable& shards, ShardRouter& router,
                                 PeerDirectory& peers, Writer& writer, Meter& meter)
    : shards_(shards), router_(router), peers_(peers), writer_(writer), meter_(meter) {
  Install(std::move(first));
}

absl::Status CurrentRevision::SwitchTo(
    const std::function<absl::StatusOr<Revision>(Store&)>& fetch) {
  const auto lock = Lock();
  return writer_.Call([&](Store& store) {
    absl::StatusOr<Revision> revision = fetch(store);
    if (!revision.ok() || revision->number == number_) return revision.status();
    Install(*std::move(revision));
    log::Info("revision adopted", {{"revision", number()}});
    suspended_until_ = {};
    return absl::OkStatus();
  });
}

void CurrentRevision::Resume() {
  const auto lock = Lock();
  suspended_until_ = {};
}

void CurrentRevision::Suspend(Instant until) {
  reloading_ = true;
  suspended_until_ = until;
}

void CurrentRevision::Install(Revision revision) {
  auto world = std::make_shared<const World>(std::move(revision.world), std::move(revision.shards),
                                             LoadRulebook);
  const std::set<ShardId> old_shards = shards_.All();
  reloading_ = number_ != 0;
  shards_.Reset(std::move(world));
  meter_.Adjust(Gauge::kWorldRevision,
                int64_t{revision.number} - number_.exchange(revision.number));
  peers_.AnnounceRevision(revision.number);
  // A waiting session's character may be in another shard now.
  for (const ShardId id : old_shards) router_.WakeWaiters(id);
}

}  // namespace umwelt
