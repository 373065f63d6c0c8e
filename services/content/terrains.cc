#include "services/content/terrains.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "services/content/definitions/built_in.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/keyed_list.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kTerrainSpeed{Dimension::kShare, 0, 10};

void MergePasses(const YamlValue& value, const DefinitionIndex& media, v1::Terrain& terrain) {
  // `others` is every medium that is not named beside it, whatever was inherited.
  if (value.Find("others")) terrain.clear_passes();
  KeyedList by_medium(*terrain.mutable_passes(), &v1::Gain::medium);
  for (const YamlValue& entry : value.Entries()) {
    const double share = entry.IsNone() ? 0 : entry.Number(kPortion);
    if (entry.key() == "others") {
      terrain.set_passes_others(share);
    } else if (media.Check(entry.key(), entry)) {
      v1::Gain& gain = by_medium.FindOrAdd(entry.key());
      gain.set_medium(entry.key());
      gain.set_as(entry.key());
      gain.set_gain(share);
    }
  }
}

void TuneTerrain(const YamlValue& definition, const DefinitionIndex& media, v1::Terrain& terrain) {
  FieldReader fields(definition);
  // Flatten has read this.
  fields.Get("is", "The terrain that it is like.");
  if (const auto v = fields.Get("speed", "A factor on a walker's speed. 0 cannot be walked."))
    terrain.set_speed(v->Number(kTerrainSpeed));
  if (const auto v =
          fields.Get("passes", "By medium, or for all `others`, the share that one cell passes."))
    MergePasses(*v, media, terrain);
  if (const auto v = fields.Get("appearance", "A key for graphical clients."))
    terrain.set_appearance(v->Text());
}

}  // namespace

TerrainTable::TerrainTable(const Definitions& definitions) : definitions_(definitions) {
  const DefinitionIndex::Map& all = definitions.terrains.all();
  if (std::cmp_less_equal(all.size(), kMaxTerrains)) {
    for (const auto& [key, definition] : all) Flatten(key);
    return;
  }
  const auto written = std::ranges::find_if(
      all, [](const auto& entry) { return entry.second.source().file != kBuiltInFile; });
  written->second.Report(
      fmt::format("there are more than {} terrains, with the built-in ones", kMaxTerrains),
      "Merge some of them.");
}

bool TerrainTable::CanBeWalked(std::string_view key) const {
  const auto found = terrains_.find(key);
  return found == terrains_.end() || found->second.speed() > 0;
}

void TerrainTable::WriteTo(v1::World& world) const {
  if (std::ranges::none_of(world.places(), &v1::Place::has_ground)) return;
  for (const auto& [key, terrain] : terrains_) *world.add_terrains() = terrain;
}

const v1::Terrain& TerrainTable::Flatten(const std::string& key) {
  if (const auto done = terrains_.find(key); done != terrains_.end()) return done->second;
  const YamlValue& definition = definitions_.terrains.all().at(key);
  v1::Terrain terrain;
  terrain.set_speed(1);
  terrain.set_passes_others(1);
  const auto built_in = BuiltInSection("terrains", definition.problems()).Find(key);
  if (built_in) TuneTerrain(*built_in, definitions_.media, terrain);
  const auto parent = definition.Find("is");
  if (parent && !(built_in && parent->node().text == key)) {
    unfinished_.insert(key);
    Inherit(*parent, terrain);
    unfinished_.erase(key);
  }
  TuneTerrain(definition, definitions_.media, terrain);
  terrain.set_key(key);
  return terrains_[key] = std::move(terrain);
}

void TerrainTable::Inherit(const YamlValue& parent, v1::Terrain& terrain) {
  const std::string key = definitions_.terrains.Resolve(parent);
  if (unfinished_.contains(key)) {
    parent.Report(fmt::format("inheritance loop: this makes {} its own ancestor", Quote(key)),
                  "Remove this `is`.");
  } else if (!key.empty()) {
    terrain = Flatten(key);
  }
}

}  // namespace umwelt::content
