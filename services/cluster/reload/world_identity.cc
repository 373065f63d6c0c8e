#include "services/cluster/reload/world_identity.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/message.h>

#include "actors/rules/language/text.h"
#include "services/cluster/reload/world_changes.h"
#include "services/store/core/revision.h"

namespace umwelt {
namespace {

// A Place is worth a point for its key, and another for what it looks like and starts with.
constexpr int kPointsPerPlace = 2;

struct Overlap {
  int in_both = 0;
  int only_stored = 0;
  int only_in_files = 0;
};

bool LookTheSame(const v1::Place& one, const v1::Place& other) {
  return one.name() == other.name() && one.description() == other.description() &&
         std::ranges::equal(one.population(), other.population(), {}, &v1::Placement::kind,
                            &v1::Placement::kind);
}

// A stored Place that `removed` accounts for counts as being in both.
Overlap OverlapOfPlaces(const v1::World& stored, const v1::World& content) {
  std::map<std::string_view, const v1::Place*> unmatched;
  for (const v1::Place& place : content.places()) unmatched[place.key()] = &place;
  std::set<std::string_view> removed_places;
  for (const auto& item : content.removed().places()) removed_places.insert(item.key());
  std::set<std::string_view> removed_regions;
  for (const auto& item : content.removed().regions()) removed_regions.insert(item.key());

  Overlap overlap;
  for (const v1::Place& place : stored.places()) {
    const auto match = unmatched.extract(place.key());
    if (match && !LookTheSame(place, *match.mapped())) {
      ++overlap.in_both;
      ++overlap.only_stored;
      ++overlap.only_in_files;
    } else if (match || removed_places.contains(place.key()) ||
               removed_regions.contains(place.region())) {
      overlap.in_both += kPointsPerPlace;
    } else {
      overlap.only_stored += kPointsPerPlace;
    }
  }
  overlap.only_in_files += kPointsPerPlace * static_cast<int>(unmatched.size());
  return overlap;
}

// The name of a world with no `name`, and the one that `umwelt new` writes. Many games share them.
bool IsDefaultName(std::string_view name) { return name == "Umwelt" || name == "My World"; }

bool DiffersOnlyInName(v1::World content, const v1::World& stored) {
  content.set_name(stored.name());
  return IsSameWorld(content, stored);
}

bool AreSameFolder(const std::string& one, const std::string& other) {
  std::error_code missing;
  return one == other || std::filesystem::equivalent(one, other, missing);
}

bool HasFiles(const std::string& folder) {
  std::error_code missing;
  return std::filesystem::directory_iterator(folder, missing) !=
         std::filesystem::directory_iterator();
}

// A guess, for when an id is missing. A change to the folder alone, the name alone or the files
// alone always passes, provided that the store has recorded its folder.
bool SeemsTheSameWorld(const v1::World& content, const WorldFolder& folder,
                       const Revision& newest) {
  const v1::World& stored = newest.world;
  const std::string& stored_folder = newest.record.folder();
  const bool same_name = content.name() == stored.name();
  const bool same_chosen_name = same_name && !IsDefaultName(stored.name());
  const Overlap places = OverlapOfPlaces(stored, content);
  const bool alike = places.in_both + (same_chosen_name ? kPointsPerPlace : 0) >
                     places.only_stored + places.only_in_files;

  if (AreSameFolder(stored_folder, folder.path)) return same_name || alike;
  // A copy of the stored world would have its id.
  if (!stored.id().empty()) return false;
  if (!same_name) return DiffersOnlyInName(content, stored);
  if (alike || HasFiles(stored_folder)) return alike;
  // The recorded folder is gone or empty, so a larger edit is accepted.
  return same_chosen_name ? places.in_both > 0 : places.only_stored == 0 && content.id().empty();
}

// Leaves each property as release 0.1 stored it, when 3.0 and 3 were one number.
void ClearNumberTypes(google::protobuf::Message& message) {
  if (auto* property = google::protobuf::DynamicCastToGenerated<v1::Property>(&message)) {
    property->clear_literal();
    property->clear_integer();
    return;
  }
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      ClearNumberTypes(*reflection.MutableMessage(&message, field));
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      ClearNumberTypes(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

// The id that makes a store accept any files. For a world without one, it is made from `born_ms`.
std::string EffectiveId(const v1::World& stored) {
  return stored.id().empty() ? fmt::format("world-{}", stored.born_ms()) : stored.id();
}

bool IdsConflict(const v1::World& one, const v1::World& other) {
  return !one.id().empty() && !other.id().empty() && one.id() != other.id();
}

}  // namespace

bool IsEarlierRevision(v1::World content, const Revision& newest) {
  content.set_born_ms(newest.world.born_ms());
  const auto& earlier = newest.record.earlier();
  if (std::ranges::count(earlier, HashOfWorld(content)) > 0) return true;
  ClearNumberTypes(content);
  return std::ranges::count(earlier, HashOfWorld(content)) > 0;
}

bool LastStartedOn(const WorldFolder& folder, const Revision& newest) {
  const v1::StoreRecord& record = newest.record;
  return record.revision() == newest.number && record.host() == folder.host &&
         AreSameFolder(record.folder(), folder.path);
}

absl::Status RequireSameId(const v1::World& content, const v1::World& running) {
  if (!IdsConflict(content, running)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("these files are another world's: their id is {}.\n"
                  "If they are this world after all, write `id: {}` in world.yaml.",
                  content.id(), running.id()));
}

absl::Status RequireOwnWorld(const v1::World& content, const WorldFolder& folder,
                             const Revision& newest, const std::string& store_name) {
  const v1::World& stored = newest.world;
  if (content.id() == EffectiveId(stored)) return absl::OkStatus();
  if (!IdsConflict(content, stored) &&
      (SeemsTheSameWorld(content, folder, newest) || IsEarlierRevision(content, newest))) {
    return absl::OkStatus();
  }
  const std::string& stored_folder = newest.record.folder();
  return absl::FailedPreconditionError(fmt::format(
      "{} is another world's store: it holds \"{}\"{}, and these files are \"{}\"{}.\n"
      "Give this world a store of its own with --store.\n"
      "If the files are that world after all, write `id: {}` in world.yaml. The store is "
      "unchanged.",
      store_name, Sanitize(stored.name()),
      stored_folder.empty() ? "" : ", served from " + Sanitize(stored_folder),
      Sanitize(content.name()), IdsConflict(content, stored) ? ", with another id" : "",
      Sanitize(EffectiveId(stored))));
}

}  // namespace umwelt
