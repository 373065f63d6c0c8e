#include "services/content/circle/world_mapping.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/bulk_fitter.h"
#include "services/content/circle/doors.h"
#include "services/content/circle/keys.h"
#include "services/content/circle/kind_mapping.h"
#include "services/content/circle/naming.h"
#include "services/content/circle/scripts.h"
#include "services/content/circle/source/prose.h"
#include "services/content/circle/source/resets.h"
#include "services/content/files/embedded.h"
#include "services/content/importing/slug.h"
#include "services/content/importing/yaml_writer.h"
#include "services/content/loader.h"
#include "services/content/yaml/quantity.h"

namespace umwelt::circle {
namespace {

using enum Yaml::Layout;

// `mob` and `corpse`, which every imported world has.
constexpr int kSharedKinds = 2;
// The stock world's loaf of bread and torch.
constexpr int kStockFood = 3010;
constexpr int kStockLight = 3030;
constexpr int kFirstHiddenDoor = 3;
// The default in both CircleMUD and tbaMUD. Mobs do not count.
constexpr int kPlayersInTunnel = 2;

constexpr auto kCreditWords = std::to_array<std::string_view>(
    {"by", "created", "written", "rewritten", "built", "author",
     "author:", "authors:", "builder:", "builders:", "copyright", "(c)", "originally", "thanks"});

// CircleMUD's zones name their builders in the comments above their first command.
std::string GatherCredits(const Zone& zone, Warnings& warnings) {
  std::string credits;
  const std::string builders = Sanitize(zone.builders);
  if (!builders.empty() && builders != "None." && builders != "None") {
    credits = fmt::format("Built by {}\n", builders);
  }
  for (const Extra& comment : zone.comments) {
    const std::vector<std::string> words = SplitKeywords(comment.text);
    const bool leads = zone.resets.empty() || comment.source.line < zone.resets[0].source.line;
    if (leads && std::ranges::find_first_of(words, kCreditWords) != words.end()) {
      credits += Sanitize(comment.text) + '\n';
    } else {
      warnings.Count(comment.source, "comments are not carried over");
    }
  }
  return credits;
}

void MapLight(const Room& room, Yaml& place) {
  const bool outdoors = !room.flags[kRoomIndoors] && room.sector != kSectorInside;
  if (room.flags[kRoomDark]) place.Set("dark", "true");
  if (outdoors) place.Set("outdoors", "true");
  if (outdoors && room.sector == kSectorCity && !room.flags[kRoomDark]) {
    place.Set("ambient", Yaml::Map(kCompact).Set("medium", "light").Set("what", "lamplight"));
  }
}

class Mapper {
 public:
  Mapper(const Records& records, Warnings& warnings)
      : records_(records),
        warnings_(warnings),
        initial_(RunResets(records, warnings)),
        fitter_(records, initial_, warnings) {}

  MappedWorld Map(int start, const std::vector<std::string>& notices) && {
    for (const Door& door : PairDoors(records_, initial_, warnings_)) AddDoor(door);
    for (const auto& [number, room] : records_.rooms) AddPlace(room);
    for (const auto& [number, mob] : records_.mobs) {
      Yaml kind = MapMob(mob);
      fitter_.Describe(mob, kind);
      RegionOf(number).kinds.Set(KeyOf(mob), std::move(kind));
    }
    for (const auto& [number, object] : records_.objects) {
      Yaml kind = MapObject(object, records_, initial_, warnings_);
      fitter_.Describe(object, kind);
      RegionOf(number).kinds.Set(KeyOf(object, records_), std::move(kind));
    }
    for (const auto& [number, zone] : records_.zones) WriteRegion(zone);
    WriteWorldFile(start, notices);
    world_.files.merge(ScriptsFor(records_));

    v1::ImportReport& counts = world_.counts;
    counts.set_places(records_.rooms.size());
    counts.set_mob_kinds(records_.mobs.size());
    counts.set_object_kinds(records_.objects.size());
    counts.set_kinds(counts.mob_kinds() + counts.object_kinds() + kSharedKinds);
    counts.set_creatures(std::ranges::count_if(initial_.things, &InitialState::Thing::is_mob));
    return std::move(world_);
  }

 private:
  struct Region {
    Yaml doors = Yaml::Map(kSpaced);
    Yaml places = Yaml::Map(kSpaced);
    Yaml kinds = Yaml::Map(kSpaced);
  };

  // The zone whose range has the number, or else the nearest below it.
  const Zone& ZoneOf(int number) const {
    const Zone* nearest = &records_.zones.begin()->second;
    for (const auto& [zone_number, zone] : records_.zones) {
      if (zone.bottom > number) continue;
      if (number <= zone.top) return zone;
      nearest = &zone;
    }
    return *nearest;
  }

  Region& RegionOf(int number) { return regions_[ZoneOf(number).number]; }

  void AddDoor(const Door& door) {
    const auto [room, direction] = door.sides.front();
    const std::string key = fmt::format("{}-{}-{}", Slug(NameDoor(door.keywords).noun, "door"),
                                        room, kDirections[direction]);
    for (const Side& side : door.sides) door_keys_[side] = key;
    RegionOf(room).doors.Set(key, MapDoor(door, records_));
  }

  void AddPlace(const Room& room) {
    if (const Zone& zone = ZoneOf(room.number);
        room.number < zone.bottom || room.number > zone.top) {
      warnings_.Count(room.source, "rooms that are in no zone's range join the nearest zone");
    }
    const std::string name = Sanitize(room.name);
    Yaml place = Yaml::Map()
                     .Set("name", name.empty() ? fmt::format("Room {}", room.number) : name)
                     .Set("description", Unwrap(room.description));
    if (const auto metres = fitter_.MetresOf(room)) {
      place.Set("size", Yaml::Words({std::to_string(*metres), std::to_string(*metres)}));
      warnings_.Count(room.source, "rooms are enlarged to hold what is loaded in them");
    }
    MapLight(room, place);
    if (room.flags[kRoomSoundproof]) place.Set("soundproof", "true");
    if (room.flags[kRoomNoMobs]) place.Set("players_only", "true");
    if (room.flags[kRoomTunnel]) place.Set("max_players", std::to_string(kPlayersInTunnel));

    Yaml exits = Yaml::Map();
    std::vector<Extra> extras = room.extras;
    for (const auto& [direction, exit] : room.exits) {
      if (records_.rooms.contains(exit.to)) {
        exits.Set(kDirections[direction], MapExit({room.number, direction}, exit));
      } else {
        KeepDeadExitAsDetail(direction, exit, extras);
      }
    }
    world_.counts.set_exits(world_.counts.exits() + exits.size());
    place.Set("exits", std::move(exits)).Set("details", MapDetails(extras, warnings_));
    if (const auto things = initial_.rooms.find(room.number); things != initial_.rooms.end()) {
      place.Set("population", MapThings(things->second));
    }
    RegionOf(room.number).places.Set(KeyOf(room), std::move(place));
  }

  Yaml MapExit(Side side, const Exit& exit) {
    const std::string to = KeyOf(records_.rooms.at(exit.to));
    const std::string description = Unwrap(exit.description);
    Yaml map = Yaml::Map(description.empty() ? kCompact : kBlock).Set("to", to);
    if (exit.door != 0) {
      map.Set("door", door_keys_.at(side));
    } else if (!Trim(exit.keywords).empty() || exit.key > 0) {
      warnings_.Count(exit.source, "keywords and keys of exits without doors are not carried over");
    }
    if (records_.tba && exit.door >= kFirstHiddenDoor) map.Set("hidden", "true");
    map.Set("description", description);
    return map.size() == 1 ? Yaml::Text(to) : map;
  }

  void KeepDeadExitAsDetail(int direction, const Exit& exit, std::vector<Extra>& extras) {
    world_.counts.set_dead_exits(world_.counts.dead_exits() + 1);
    const bool described = !Trim(exit.description).empty();
    if (described) {
      extras.push_back({exit.source, fmt::format("{} {}", kDirections[direction], exit.keywords),
                        exit.description});
    }
    if (exit.to < 0) {
      warnings_.Count(exit.source, "exits to nowhere are left out, with any door",
                      described ? "kept as a detail" : "with no description");
    } else {
      warnings_.Add(exit.source, fmt::format("the exit {} is {}, because there is no room {}",
                                             kDirections[direction],
                                             described ? "only a detail" : "left out", exit.to));
    }
  }

  // Identical things share an entry.
  Yaml MapThings(const std::vector<size_t>& indexes) const {
    struct Group {
      const InitialState::Thing* thing;
      Yaml contents;
      int count;
    };
    std::vector<Group> groups;
    for (const size_t index : indexes) {
      const InitialState::Thing& thing = initial_.things[index];
      Yaml contents = MapThings(thing.contents);
      const auto same = std::ranges::find_if(groups, [&](const Group& group) {
        return group.thing->is_mob == thing.is_mob && group.thing->number == thing.number &&
               group.thing->respawn_minutes == thing.respawn_minutes && group.contents == contents;
      });
      if (same == groups.end()) {
        groups.push_back({&thing, std::move(contents), 1});
      } else {
        ++same->count;
      }
    }
    Yaml list = Yaml::List();
    for (Group& group : groups)
      list.Add(MapThing(*group.thing, group.count, std::move(group.contents)));
    return list;
  }

  Yaml MapThing(const InitialState::Thing& thing, int count, Yaml contents) const {
    const Object* object = thing.is_mob ? nullptr : &records_.objects.at(thing.number);
    const std::string key =
        object == nullptr ? KeyOf(records_.mobs.at(thing.number)) : KeyOf(*object, records_);
    Yaml entry = Yaml::Map(kCompact).Set("kind", key);
    if (count > 1) entry.Set("count", std::to_string(count));
    const bool can_go = object == nullptr || object->wear[kWearTake] || object->type == kTypeFood;
    if (can_go && thing.respawn_minutes > 0) {
      entry.Set("respawn",
                content::FormatQuantity(60.0 * thing.respawn_minutes, Dimension::kDuration));
    }
    entry.Set("contents", std::move(contents));
    return entry.size() == 1 ? Yaml::Text(key) : entry;
  }

  void WriteRegion(const Zone& zone) {
    Region& region = regions_[zone.number];
    const std::string key = KeyOf(zone);
    if (region.places.empty()) {
      warnings_.Add(zone.source,
                    fmt::format("zone {} has no rooms, so it is no region", zone.number));
    } else {
      world_.counts.set_regions(world_.counts.regions() + 1);
    }
    const Yaml heading = Yaml::Map()
                             .Set("key", key)
                             .Set("name", Sanitize(zone.name))
                             .Set("credits", GatherCredits(zone, warnings_));
    world_.files["regions/" + key + ".yaml"] = Yaml::Map(kSpaced)
                                                   .Set("region", heading)
                                                   .Set("doors", std::move(region.doors))
                                                   .Set("places", std::move(region.places))
                                                   .Write();
    if (region.kinds.empty()) return;
    world_.files["regions/" + key + ".kinds.yaml"] =
        Yaml::Map().Set("kinds", std::move(region.kinds)).Write();
  }

  // The key of an object of this type that can be carried, or nothing.
  std::string ChooseForKit(int type, int favourite) const {
    const Object* chosen = nullptr;
    for (const auto& [number, object] : records_.objects) {
      if (object.type != type || !object.wear[kWearTake] || !fitter_.SuitsKit(object)) continue;
      if (chosen == nullptr || number == favourite) chosen = &object;
    }
    return chosen == nullptr ? "" : KeyOf(*chosen, records_);
  }

  void WriteWorldFile(int start, const std::vector<std::string>& notices) {
    const std::string_view origin = records_.tba ? "tbaMUD" : "CircleMUD";
    std::string credits = fmt::format(
        "Converted from a {} world. Each region names its builders, if its zone did.", origin);
    if (!notices.empty()) credits += fmt::format(" See also {}.", fmt::join(notices, " and "));
    const Yaml playable = Yaml::Map()
                              .Set("kind", "human")
                              .Set("start", KeyOf(records_.rooms.at(start)))
                              .Set("kit", Yaml::Words({ChooseForKit(kTypeFood, kStockFood),
                                                       ChooseForKit(kTypeLight, kStockLight)}));
    Yaml settings = Yaml::Map();
    if (const auto area = fitter_.Doorway()) settings.Set("doorway", fmt::format("{} m2", *area));
    const Yaml file = Yaml::Map()
                          .Set("format", std::to_string(kWorldFormat))
                          .Set("name", origin)
                          .Set("credits", Sanitize(credits))
                          .Set("settings", std::move(settings))
                          .Set("playable", Yaml::List().Add(playable));
    world_.files["world.yaml"] = fmt::format(
        "{}\n{}", file.Write(), content::EmbeddedFiles().at("circle/shared_minds.yaml"));
  }

  const Records& records_;
  Warnings& warnings_;
  const InitialState initial_;
  const BulkFitter fitter_;
  // By zone number.
  std::map<int, Region> regions_;
  std::map<Side, std::string> door_keys_;
  MappedWorld world_;
};

}  // namespace

MappedWorld MapWorld(const Records& records, int start, const std::vector<std::string>& notices,
                     Warnings& warnings) {
  return Mapper(records, warnings).Map(start, notices);
}

}  // namespace umwelt::circle
