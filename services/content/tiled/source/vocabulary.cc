#include "services/content/tiled/source/vocabulary.h"

#include <algorithm>
#include <array>

namespace umwelt::tiled {
namespace {

constexpr size_t kMaxMatchedBytes = 100;
constexpr auto kIdleEndings =
    std::to_array<std::string_view>({"s", "layer", "level", "object", "tile", "map", "mask",
                                     "shape", "box", "area", "zone", "point"});

// "wallslevel2" gives "wallslevel", then "walls", then "wall". False once nothing can be cut.
bool CutIdleEnding(std::string_view& name) {
  const size_t digits = name.size() - (name.find_last_not_of("0123456789") + 1);
  const auto* ending = std::ranges::find_if(
      kIdleEndings, [&](std::string_view each) { return name.ends_with(each); });
  const size_t cut = ending == kIdleEndings.end() ? digits : ending->size();
  name.remove_suffix(cut);
  return cut > 0;
}

}  // namespace

Synonyms::Synonyms(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) folded_.push_back(FoldName(name));
}

void Synonyms::Add(std::string_view name) { folded_.insert(folded_.begin(), FoldName(name)); }

bool Synonyms::Match(std::string_view name) const {
  if (name.empty() || name.size() > kMaxMatchedBytes) return false;
  const std::string folded = FoldName(name);
  std::string_view rest = folded;
  while (std::ranges::find(folded_, rest) == folded_.end()) {
    if (!CutIdleEnding(rest)) return false;
  }
  return true;
}

const CustomProperty* Synonyms::In(const Label& label) const {
  for (const std::string& name : folded_) {
    const auto found = label.properties.find(name);
    if (found != label.properties.end()) return &found->second;
  }
  return nullptr;
}

ObjectRole Vocabulary::RoleOf(const Label& object, const Label& layer) const {
  // Properties that tell what an object is, whatever it is called.
  static const Synonyms kOnlyOfWarps = {"dest_map", "destination_map", "target_map"};
  static const Synonyms kOnlyOfSpawns = {"spawn_type", "max_beings"};
  const auto role_named = [&](std::string_view name) {
    if (warp.Match(name)) return ObjectRole::kWarp;
    if (spawn.Match(name)) return ObjectRole::kSpawn;
    return start.Match(name) ? ObjectRole::kStart : ObjectRole::kNone;
  };
  ObjectRole role = role_named(object.type);
  if (role == ObjectRole::kNone && object.type.empty()) role = role_named(object.name);
  if (role == ObjectRole::kNone && kOnlyOfWarps.In(object) != nullptr) role = ObjectRole::kWarp;
  if (role == ObjectRole::kNone && kOnlyOfSpawns.In(object) != nullptr) role = ObjectRole::kSpawn;
  if (role == ObjectRole::kNone) role = role_named(layer.type);
  if (role == ObjectRole::kNone) role = role_named(layer.name);
  if (role == ObjectRole::kWarp) return role;

  // A "spawn point" is the player's, unless it says what it spawns.
  const bool says_what = creature.In(object) != nullptr || count.In(object) != nullptr;
  const bool spawn_point =
      FoldName(object.name.empty() ? object.type : object.name) == "spawnpoint";
  return !says_what && (spawn_point || start.Match(object.name)) ? ObjectRole::kStart : role;
}

}  // namespace umwelt::tiled
