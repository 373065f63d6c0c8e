#include "services/store/audit.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "services/store/core/revision.h"
#include "services/store/core/sql_error.h"

namespace umwelt {
namespace {

constexpr int kMaxProblemsListed = 1000;

std::string PresenceName(v1::Presence presence) {
  if (!v1::Presence_IsValid(presence)) return "unspecified";
  return Lowercase(v1::Presence_Name(presence).substr(std::string_view("PRESENCE_").size()));
}

// Each problem is reported once, and not again for every entity inside the damaged one.
class Auditor {
 public:
  explicit Auditor(const Revision& revision) : places_(revision) {
    for (const v1::Kind& kind : revision.world.kinds()) kinds_.insert(kind.key());
    for (const v1::Place& place : revision.world.places())
      keys_[PlaceId(place.key())] = place.key();
    report_.set_places(revision.world.places_size());
  }

  void Add(const v1::Row& row) {
    const EntityId id{row.id()};
    if (IsPlace(id)) return CheckPlace(row);
    const std::string& kind = row.state().kind();
    entities_[id] = {.parent = EntityId{row.parent()},
                     .shard = ShardId{row.shard()},
                     .presence = row.presence(),
                     .kind = kind,
                     .decoded = row.has_state(),
                     .inner_decoded = v1::InnerState().ParseFromString(row.state().inner()),
                     .character = row.state().has_character(),
                     .service = !row.state().service().empty()};
    if (kind.starts_with(kServiceKindPrefix)) {
      // The others of that kind are the pages of its index.
      if (!row.state().service().empty()) report_.set_services(report_.services() + 1);
      return;
    }
    report_.set_entities(report_.entities() + 1);
    if (row.presence() == v1::PRESENCE_POSTED) report_.set_posted(report_.posted() + 1);
    if (row.presence() == v1::PRESENCE_PARKED) report_.set_parked(report_.parked() + 1);
    if (row.presence() == v1::PRESENCE_ARRIVING) report_.set_arriving(report_.arriving() + 1);
    if (!row.has_state()) return;
    uint32_t& population = (*report_.mutable_population())[kind];
    population =
        std::min<uint64_t>(population + std::max<uint64_t>(1, row.state().count()), UINT32_MAX);
  }

  void AddLetter(const v1::Row& row) {
    const v1::Letter& letter = row.state().letter();
    if (!row.has_state())
      Report(fmt::format("message {} cannot be decoded, and will be dropped", row.id()));
    if (!letter.name().empty()) report_.set_messages(report_.messages() + 1);
    if (letter.parcel() != 0 && !parcels_.insert(EntityId{letter.parcel()}).second)
      Report(fmt::format("message {} has the same things as another", row.id()));
  }

  v1::AuditReport Finish(const std::vector<AccountCharacter>& characters) {
    for (const auto& [id, entity] : entities_) {
      CheckState(id, entity);
      CheckHolder(id, entity);
      CheckChain(id);
    }
    CheckAccounts(characters);
    report_.set_instances(instances_.size());
    if (unlisted_ > 0) report_.add_problems(fmt::format("and {} more problems", unlisted_));
    return std::move(report_);
  }

 private:
  struct Entity {
    EntityId parent;
    ShardId shard;
    v1::Presence presence;
    std::string kind;
    bool decoded;
    bool inner_decoded;
    bool character;
    bool service;
  };

  void CheckPlace(const v1::Row& row) {
    const std::string& key = row.state().place().key();
    const auto known = keys_.find(EntityId{row.id()});
    const auto report = [&](const std::string& what) {
      Report(fmt::format("Place {} ({}) {}", row.id(), known != keys_.end() ? known->second : key,
                         what));
    };
    const std::optional<ShardId> shard = places_.ShardOf(EntityId{row.id()});
    const std::optional<Templates::Copy> copy = places_.templates().FindCopy(EntityId{row.id()});
    if (copy) instances_.emplace(copy->place->region(), copy->number);
    if (!shard) {
      report("is not in the newest revision");
    } else if (row.shard() != Raw(*shard)) {
      report(fmt::format("is in shard {}, but its region is shard {}", row.shard(), Raw(*shard)));
    }
    if (!row.has_state()) {
      report("has a state that cannot be decoded");
    } else if (Raw(IdInCopy(PlaceId(key), copy ? copy->number : 0)) != row.id()) {
      report("has another Place's key");
    }
    if (row.parent() != 0) report("has a holder");
    if (row.presence() != v1::PRESENCE_LIVE) report("is not live");
  }

  void CheckState(EntityId id, const Entity& entity) {
    if (!entity.decoded) {
      Report(id, "has a state that cannot be decoded");
    } else if (!kinds_.contains(entity.kind)) {
      Report(id, "is of a kind that is not in the newest revision");
    }
    if (!entity.inner_decoded) Report(id, "has an inner state that cannot be decoded");
    if (PresenceName(entity.presence) == "unspecified")
      Report(id, "is not live, arriving or parked");
  }

  void CheckHolder(EntityId id, const Entity& entity) {
    if (IsPlace(entity.parent)) {
      const std::optional<ShardId> shard = places_.ShardOf(entity.parent);
      if (!shard) {
        Report(id, fmt::format("is in Place {}, which is not in the newest revision",
                               Raw(entity.parent)));
      } else if (entity.shard != *shard) {
        Report(id, fmt::format("is in shard {}, but its Place is in shard {}", Raw(entity.shard),
                               Raw(*shard)));
      }
      if (entity.presence == v1::PRESENCE_PARKED && entity.decoded && !entity.character &&
          !entity.service) {
        Report(id, "is parked, but is not a character");
      }
      if (entity.presence == v1::PRESENCE_POSTED) Report(id, "is posted, but is in no message");
      return;
    }
    if (parcels_.contains(entity.parent)) {
      if (entity.presence != v1::PRESENCE_POSTED) Report(id, "is in a message, but is not posted");
      return;
    }
    const auto found = entities_.find(entity.parent);
    if (found == entities_.end()) {
      Report(id, fmt::format("is held by entity {}, which does not exist", Raw(entity.parent)));
      return;
    }
    // An entity that cannot be decoded stays behind when its holder travels or is parked.
    if (!entity.decoded || !entity.inner_decoded) return;
    const Entity& holder = found->second;
    if (entity.shard != holder.shard) {
      Report(id, fmt::format("is in shard {}, but its holder is in shard {}", Raw(entity.shard),
                             Raw(holder.shard)));
    }
    if (entity.presence != holder.presence) {
      Report(id, fmt::format("is {}, but its holder is {}", PresenceName(entity.presence),
                             PresenceName(holder.presence)));
    }
  }

  // Follows holders up to a Place, an entity that is already checked, or a cycle.
  void CheckChain(EntityId id) {
    std::vector<EntityId> path;
    std::set<EntityId> on_path;
    for (; entities_.contains(id) && !depths_.contains(id); id = entities_.at(id).parent) {
      if (!on_path.insert(id).second) {
        Report(id, "is inside itself, by a cycle of holders");
        break;
      }
      path.push_back(id);
    }
    std::optional<int> depth = IsPlace(id) ? std::optional(0) : depths_[id];
    for (; !path.empty(); path.pop_back()) {
      if (depth && ++*depth == kMaxContainmentDepth + 1) {
        Report(path.back(), fmt::format("is nested more than {} deep", kMaxContainmentDepth));
      }
      depths_[path.back()] = depth;
    }
  }

  void CheckAccounts(const std::vector<AccountCharacter>& characters) {
    std::set<EntityId> owned;
    for (const AccountCharacter& character : characters) {
      owned.insert(character.id);
      const auto found = entities_.find(character.id);
      if (found == entities_.end() || (found->second.decoded && !found->second.character)) {
        Report(fmt::format("account {} has no character", character.name));
      }
    }
    for (const auto& [id, entity] : entities_) {
      if (entity.character && !owned.contains(id)) Report(id, "is a character with no account");
    }
  }

  void Report(EntityId id, const std::string& what) {
    const std::string& kind = entities_.at(id).kind;
    Report(fmt::format("entity {} ({}) {}", Raw(id), kind.empty() ? "no kind" : kind, what));
  }

  void Report(const std::string& problem) {
    if (report_.problems_size() < kMaxProblemsListed) {
      report_.add_problems(Sanitize(problem));
    } else {
      ++unlisted_;
    }
  }

  const PlaceIndex places_;
  std::set<EntityId> parcels_;
  std::set<std::pair<std::string, uint64_t>> instances_;
  std::map<EntityId, std::string> keys_;
  std::set<std::string> kinds_;
  std::map<EntityId, Entity> entities_;
  // None if the chain does not end in a Place.
  std::map<EntityId, std::optional<int>> depths_;
  v1::AuditReport report_;
  size_t unlisted_ = 0;
};

}  // namespace

absl::StatusOr<v1::AuditReport> Audit(Store& store) {
  v1::AuditReport report;
  absl::Status status = store.InReadTransaction([&] {
    const Revision revision = sql::ValueOrThrow(store.NewestRevision()).value_or(Revision());
    Auditor auditor(revision);
    sql::ThrowUnlessOk(store.ForEachLetter([&](const v1::Row& row) { auditor.AddLetter(row); }));
    sql::ThrowUnlessOk(store.ForEachRow([&](const v1::Row& row) { auditor.Add(row); }));
    report = auditor.Finish(sql::ValueOrThrow(store.Characters()));
  });
  if (!status.ok()) return status;
  return report;
}

}  // namespace umwelt
