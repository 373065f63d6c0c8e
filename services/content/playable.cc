#include "services/content/playable.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace umwelt::content {
namespace {

v1::Afterlife ReadAfterlife(const YamlValue& value, const Definitions& all) {
  v1::Afterlife afterlife;
  FieldReader fields(value);
  if (const auto v = fields.Get("wakes", "The Place where it wakes. By default its start."))
    afterlife.set_wakes(all.places.Resolve(*v));
  const auto belongings = fields.Get("with", "What it has then.");
  const std::string with = belongings ? belongings->OneOf({"nothing", "kit", "belongings"}) : "";
  afterlife.set_keeps(with == "belongings");
  afterlife.set_kit(with == "kit");
  return afterlife;
}

void ReadStartingSpot(const YamlValue& value, const FloorPlans& floors, v1::Playable& playable) {
  const std::optional<WrittenSpot> written = ReadSpot(value);
  const auto floor = floors.find(playable.start());
  if (!written || floor == floors.end()) return;
  if (const std::optional<Vec> spot = floor->second.Locate(*written)) {
    floor->second.CheckWalkable(*spot, "the start", value.source());
    *playable.mutable_position() = ToProto(*spot);
  }
}

}  // namespace

void ReadPlayables(const YamlValue& list, const Definitions& all, const FloorPlans& floors,
                   Kinds& kinds, Populator& populator, v1::World& world) {
  std::set<std::string> played;
  for (const YamlValue& item : list.Items()) {
    v1::Playable playable;
    std::vector<PopulationEntry> kit;
    FieldReader fields(item);
    if (const auto v = fields.Require("kind", "A creature that a player can be."))
      playable.set_kind(all.kinds.Resolve(*v));
    if (const auto v = fields.Require("start", "The Place where it begins."))
      playable.set_start(all.places.Resolve(*v));
    if (const auto v = fields.Get("at", "Where in that Place it begins. By default anywhere."))
      ReadStartingSpot(*v, floors, playable);
    if (const auto v = fields.Get("kit", "What it begins with."))
      kit = ReadPopulationEntries(*v, all.kinds);
    const auto death = fields.Get("death", "What follows its death.");
    if (death) *playable.mutable_death() = ReadAfterlife(*death, all);
    if (playable.kind().empty()) continue;

    if (const FlatKind& flat = kinds.Use(playable.kind());
        !flat.kind.creature() && !flat.has_errors) {
      item.Report(
          fmt::format("{} is not a creature, so nobody can play it", Quote(playable.kind())),
          "Add `is: human` or `is: creature` to the kind.");
    } else if (death && !flat.kind.has_life() && !flat.has_errors) {
      death->Report(fmt::format("{} cannot die", Quote(playable.kind())),
                    "Add `life: {}` to the kind, or remove `death`.");
    }
    if (!played.insert(playable.kind()).second) {
      item.Report(fmt::format("{} is already playable", Quote(playable.kind())),
                  "Players choose by kind, so define another that inherits from it.");
    }
    // Places are in the order of their keys.
    const auto start =
        std::ranges::lower_bound(world.places(), playable.start(), {}, &v1::Place::key);
    populator.FillKit(kit, playable.start().empty() ? nullptr : &*start, item.source(), playable);
    *world.add_playable() = std::move(playable);
  }
}

}  // namespace umwelt::content
