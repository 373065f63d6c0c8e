#include "services/cluster/world_identity.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/content_change.h"

namespace umwelt {
namespace {

// Of the stored world's Places. One that `removed` accounts for is both.
struct Overlap {
  // The new files have its key.
  int kept = 0;
  // They have its name and its description too.
  int unchanged = 0;
};

Overlap OverlapOf(const v1::World& stored, const v1::World& content) {
  std::map<std::string_view, const v1::Place*> places;
  for (const v1::Place& place : content.places()) places[place.key()] = &place;
  std::set<std::string_view> removed_places;
  for (const auto& item : content.removed().places()) removed_places.insert(item.key());
  std::set<std::string_view> removed_regions;
  for (const auto& item : content.removed().regions()) removed_regions.insert(item.key());

  Overlap overlap;
  for (const v1::Place& place : stored.places()) {
    if (const auto found = places.find(place.key()); found != places.end()) {
      const v1::Place& now = *found->second;
      ++overlap.kept;
      if (now.name() == place.name() && now.description() == place.description()) {
        ++overlap.unchanged;
      }
    } else if (removed_places.contains(place.key()) || removed_regions.contains(place.region())) {
      ++overlap.kept;
      ++overlap.unchanged;
    }
  }
  return overlap;
}

bool AreOneFolder(const std::string& one, const std::string& other) {
  std::error_code missing;
  return one == other || std::filesystem::equivalent(one, other, missing);
}

bool HasFiles(const std::string& folder) {
  std::error_code missing;
  return std::filesystem::directory_iterator(folder, missing) !=
         std::filesystem::directory_iterator();
}

}  // namespace

bool IsEarlierRevision(v1::World content, const Revision& newest) {
  content.set_born_ms(newest.world.born_ms());
  return std::ranges::count(newest.record.earlier(), HashOfWorld(content)) > 0;
}

bool LastStartedOn(const WorldFolder& folder, const Revision& newest) {
  const v1::StoreRecord& record = newest.record;
  return record.revision() == newest.number && record.host() == folder.host &&
         AreOneFolder(record.folder(), folder.path);
}

absl::Status RequireOwnWorld(const v1::World& content, const WorldFolder& folder,
                             const Revision& newest, const std::string& store_name) {
  const v1::World& stored = newest.world;
  const std::string& home = newest.record.folder();
  const Overlap overlap = OverlapOf(stored, content);
  const bool same_name = content.name() == stored.name();
  const auto half = [&](int places) { return 2 * places >= stored.places_size(); };

  bool own = false;
  std::string from;
  std::string remedy =
      "keep its name for one start, and list any Places that are gone under "
      "`removed` in world.yaml";
  if (AreOneFolder(home, folder.path)) {
    own = same_name || overlap.kept > 0;
  } else if (HasFiles(home)) {
    own = same_name && half(overlap.kept);
    from = ", served from " + home;
    remedy = "put them in that folder, or " + remedy;
  } else {
    own = (same_name && overlap.kept > 0) || half(overlap.unchanged);
  }
  if (own || IsEarlierRevision(content, newest)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("{} is another world's store: it holds \"{}\"{}, and these files are \"{}\".\n"
                  "Give this world a store of its own with --store.\n"
                  "If the files are that world after all, {}. The store is unchanged.",
                  store_name, Sanitize(stored.name()), Sanitize(from), Sanitize(content.name()),
                  Sanitize(remedy)));
}

}  // namespace umwelt
