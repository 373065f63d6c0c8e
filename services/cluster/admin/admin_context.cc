#include "services/cluster/admin/admin_context.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "actors/platform/threads.h"

namespace umwelt {
namespace {

constexpr int kMaxAttempts = 20;
constexpr Millis kAttemptBackoff(5);

absl::StatusOr<std::vector<v1::Row>> LocateByIdOrName(Store& store, const std::string& subject) {
  uint64_t id = 0;
  const char* last = subject.data() + subject.size();
  const auto [end, error] = std::from_chars(subject.data(), last, id);
  if (error == std::errc() && end == last && !IsPlace(EntityId{id})) {
    return store.Locate(EntityId{id});
  }
  if (subject.find('/') != std::string::npos)
    return store.Locate(EntityId{AddressOfService(subject).id()});
  const absl::StatusOr<Account> account = store.FindAccount(subject);
  if (!account.ok()) return account.status();
  return store.Locate(account->character);
}

}  // namespace

absl::Status AdminContext::EditState(const std::string& name,
                                     const std::function<void(v1::EntityState&)>& edit) {
  const auto in_place = [edit](PlaceContext& place, Entity* entity) {
    edit(entity->state);
    place.MarkDirty(entity->id, Durability::kHard);
    return NoResponse();
  };
  const auto if_parked = [&](const Subject& subject) {
    return EditParked(subject.id, [&](v1::Row& row) { edit(*row.mutable_state()); });
  };
  return Run<NoResponse>(name, Lookup::kEntitiesOnly, in_place, if_parked).status();
}

absl::StatusOr<NoResponse> AdminContext::EditParked(EntityId character,
                                                    const std::function<void(v1::Row&)>& edit) {
  absl::Status status = writer.Call([&](Store& store) {
    return IsOutdated() ? WorldIsReloading() : store.AlterParked(character, edit);
  });
  if (!status.ok()) return status;
  return NoResponse();
}

absl::StatusOr<std::shared_ptr<Shard>> AdminContext::RequireShard(ShardId id) const {
  auto shard = shards.Require(id);
  // Checked afterwards, so that the shard is of this revision.
  if (IsOutdated()) return WorldIsReloading();
  if (absl::Status health = lease.Health(); shard.ok() && !health.ok()) return health;
  return shard;
}

absl::Status AdminContext::Retry(const std::string& name, Lookup lookup,
                                 const std::function<absl::Status(const Subject&)>& attempt) {
  for (int number = 0; number < kMaxAttempts; ++number) {
    // A traveller from another node is stored here a moment before its Place hears of it.
    if (!runtime.is_virtual()) SleepFor(number * kAttemptBackoff);
    const absl::StatusOr<Subject> subject = Find(name, lookup);
    if (!subject.ok()) return subject.status();
    if (absl::Status status = attempt(*subject); !absl::IsAborted(status)) return status;
  }
  return absl::UnavailableError(fmt::format("\"{}\" is between Places; try again", name));
}

absl::StatusOr<Subject> AdminContext::Find(const std::string& name, Lookup lookup) {
  const bool places = lookup == Lookup::kPlacesFirst;
  const size_t mark = std::min(name.find('#'), name.size());
  const EntityId named = PlaceId(name.substr(0, mark));
  const v1::Place* named_place = places ? world->FindPlace(named) : nullptr;
  if (named_place != nullptr && world->IsTemplate(*named_place)) {
    if (mark == name.size()) {
      return absl::NotFoundError(
          fmt::format(R"("{0}" is only in instances; name one as "{0}#KEY")", name));
    }
    const EntityId copy = IdInCopy(named, CopyNumber(named_place->region(), name.substr(mark + 1)));
    absl::Status open = writer.Call([&](Store& store) { return store.Locate(copy).status(); });
    if (absl::IsNotFound(open))
      return absl::NotFoundError(fmt::format("no instance \"{}\" is open", name));
    if (!open.ok()) return open;
    return Subject{named, named_place, copy};
  }
  if (named_place != nullptr && mark == name.size()) return Subject{named, named_place, named};
  const auto rows = writer.Call([&](Store& store) { return LocateByIdOrName(store, name); });
  if (absl::IsNotFound(rows.status())) {
    return absl::NotFoundError(
        fmt::format("there is no {}entity or player \"{}\"", places ? "Place, " : "", name));
  }
  if (!rows.ok()) return rows.status();
  const v1::Place* place = world->FindPlace(EntityId{rows->back().parent()});
  if (IsOutdated()) return WorldIsReloading();
  if (place == nullptr) {
    return absl::DataLossError(fmt::format("\"{}\" is in no Place; run `umwelt audit`", name));
  }
  return Subject{EntityId{rows->front().id()},
                 place,
                 EntityId{rows->back().parent()},
                 rows->front(),
                 rows->back().presence() == v1::PRESENCE_PARKED,
                 rows->size() > 1};
}

}  // namespace umwelt
