#include "services/content/places.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/language/text.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/perception_keys.h"
#include "services/content/definitions/spots.h"
#include "services/content/floor_plan.h"
#include "services/content/ground_keys.h"
#include "services/content/mind/opportunities.h"

namespace umwelt::content {
namespace {

constexpr float kDefaultWidthMetres = 7;
constexpr float kDefaultHeightMetres = 3;
constexpr double kSizeToleranceMetres = 0.01;
constexpr int kMaxOccupants = 1'000'000;

std::string ReadDirection(const YamlValue& exit) {
  std::string word = Lowercase(exit.key());
  if (word.find_first_of(" ,") != std::string::npos) {
    exit.Report(fmt::format("the direction {} is not one word", Quote(word)),
                "Use one word, such as northeast or ladder.");
  } else {
    CheckKey(word, exit);
  }
  return std::string(CompassDirection(word).value_or(word));
}

// Returns false if the size is invalid.
bool ReadSize(const YamlValue& size, v1::Place& place) {
  const v1::Point drawn = place.extent();
  const std::optional<v1::Point> extent = size.Point(kSideLength, drawn.z());
  if (!extent) return false;
  if (!place.has_ground()) {
    *place.mutable_extent() = *extent;
    return true;
  }
  place.mutable_extent()->set_z(extent->z());
  if (Distance(FromProto(*extent), FromProto(place.extent())) > kSizeToleranceMetres) {
    size.Report(fmt::format("the size is [{}, {}], but the ground is [{}, {}]", extent->x(),
                            extent->y(), drawn.x(), drawn.y()),
                "Remove `size`. A Place with ground needs only its `height`.");
  }
  return true;
}

// What an exit has of `at` and `area`.
struct ExitSite {
  std::optional<WrittenSpot> at;
  std::optional<WrittenArea> area;
};

void LocateExit(const ExitSite& site, const FloorPlan& floor, const v1::Place& place,
                v1::Exit& exit) {
  std::optional<Vec> spot;
  if (site.at) {
    spot = floor.Locate(*site.at);
    if (spot) floor.CheckWalkable(*spot, "the exit", site.at->source);
  }
  if (site.area) {
    if (const std::optional<v1::Area> area = floor.Locate(*site.area)) {
      *exit.mutable_area() = *area;
      if (!spot) spot = floor.FindWalkable(*area, "the exit", site.area->source);
    }
  }
  if (!spot && place.has_ground()) spot = floor.NearestWalkable(PositionOf(place, exit));
  if (spot) *exit.mutable_position() = ToProto(*spot);
}

class PlaceReader {
 public:
  PlaceReader(const Definitions& definitions, const TerrainTable& terrains, Populator& populator)
      : definitions_(definitions), terrains_(terrains), populator_(populator) {}

  void Read(const YamlValue& definition, v1::Place& place) {
    place.set_key(definition.key());
    place.set_name(TitleOfKey(definition.key()));
    CheckId(definition);
    FieldReader fields(definition);
    ReadFloor(fields, definition, place);
    *place.mutable_bulk() = ReadPlaceBulk(fields, place.extent());
    if (const auto v =
            fields.Get("name", "What a view is headed with. By default the key as a title."))
      place.set_name(v->Name());
    if (const auto v = fields.Get("description", "What a view tells."))
      place.set_description(v->Prose());
    if (const auto v =
            fields.Get("details", "Things to look at that are not entities: words, then text."))
      MergeDetails(*v, *place.mutable_details());
    if (const auto v = fields.Get("max_occupants", "How many creatures its exits admit."))
      place.set_max_occupants(v->Count(0, kMaxOccupants));
    if (const auto v =
            fields.Get("max_players", "How many players its exits admit, whatever else is in it."))
      place.set_max_players(v->Count(0, kMaxOccupants));
    if (const auto v = fields.Get("players_only", "Only players come in through its exits."))
      place.set_players_only(v->Bool());
    ReadPerceptionOfPlace(fields, definitions_, place);
    if (const auto v = fields.Get("offers", "What creatures can do in it."))
      ReadOffersOfPlace(*v, definitions_, place);
    if (const auto v = fields.Get("exits", "By direction. An exit is one-way."))
      ReadExits(*v, place);
    if (const auto v = fields.Get("population", "What it begins with. Each is made once."))
      ReadPopulation(*v, place);
  }

  // Call this and ReadDoor after the last Place.
  void LocateArrivals() const {
    for (const auto& [exit, written] : arrivals_) {
      const FloorPlan* beyond = FloorOf(exit->to());
      const std::optional<Vec> spot = beyond != nullptr ? beyond->Locate(written) : std::nullopt;
      if (!spot) continue;
      beyond->CheckWalkable(*spot, "the arrival", written.source);
      *exit->mutable_arrival() = ToProto(*spot);
    }
  }

  void ReadDoor(const YamlValue& definition, v1::Door& door) {
    door.set_key(definition.key());
    door.set_kind(std::string(kDoorKindPrefix) + definition.key());
    const std::vector<Doorway>& doorways = doorways_[definition.key()];
    if (doorways.empty()) {
      // The door's exit may be in the text that could not be read.
      if (exits_have_errors_ || definition.problems().skipped_any()) return;
      definition.Report(fmt::format("the door {} is on no exit", Quote(door.key())),
                        fmt::format("Add `door: {}` to an exit, or remove it.", door.key()));
      return;
    }
    const Doorway& first = doorways.front();
    door.set_owner(first.from);
    if (doorways.back().from == first.from) return;
    for (const Doorway& other : doorways) {
      if (first.to.empty() || other.to.empty() ||
          std::minmax(other.from, other.to) == std::minmax(first.from, first.to)) {
        continue;
      }
      other.exit.Report(
          fmt::format("the door {} is already between {} and {}, at {}", Quote(door.key()),
                      Quote(first.from), Quote(first.to), FormatLocation(first.exit.source())),
          "A door joins two Places. Define another for this exit.");
    }
  }

  FloorPlans TakeFloors() && { return std::move(floors_); }

 private:
  struct Doorway {
    YamlValue exit;
    std::string from;
    std::string to;
  };

  void CheckId(const YamlValue& definition) {
    const auto [other, fresh] = ids_.emplace(PlaceId(definition.key()), definition.key());
    if (fresh) return;
    definition.Report(fmt::format("the keys {} and {} happen to give the same id",
                                  Quote(definition.key()), Quote(other->second)),
                      "Rename the newer Place.");
  }

  // Null if the Place's size or ground is invalid.
  const FloorPlan* FloorOf(const std::string& place) const {
    const auto found = floors_.find(place);
    return found == floors_.end() ? nullptr : &found->second;
  }

  void ReadFloor(FieldReader& fields, const YamlValue& definition, v1::Place& place) {
    const auto size = fields.Get("size", "[width, depth] or [width, depth, height]. [7, 7, 3].");
    const auto height = fields.Get("height", "In place of the third length of `size`. 3 m.");
    const auto ground = fields.Get("ground", "Its floor as a grid of cells, which gives its size.");
    *place.mutable_extent() =
        ToProto(Vec{kDefaultWidthMetres, kDefaultWidthMetres, kDefaultHeightMetres});
    bool valid = !ground || ReadCells(*ground, place);
    if (size) valid &= ReadSize(*size, place);
    if (height) {
      place.mutable_extent()->set_z(static_cast<float>(height->Number(kSideLength)));
      if (size && size->node().children.size() == 3)
        height->Report("`size` gives the height too", "Remove one.");
    }
    if (!valid) return;
    FloorPlan floor(place, terrains_, definition.problems());
    if (floor.has_room()) {
      floors_.emplace(place.key(), std::move(floor));
    } else {
      ground.value_or(definition)
          .Report("no cell of the ground can be walked",
                  "Draw some floor, or another terrain whose `speed` is above 0.");
    }
  }

  // Returns false if the ground is invalid.
  bool ReadCells(const YamlValue& value, v1::Place& place) {
    std::optional<v1::Ground> ground;
    if (cells_ <= kMaxWorldCells) ground = ReadGround(value, definitions_);
    v1::Point& extent = *place.mutable_extent();
    if (!ground) {
      // Or its population might also be reported, as not fitting.
      extent = ToProto(Vec{kSideLength.max, kSideLength.max, extent.z()});
      return false;
    }
    cells_ += int64_t{ground->columns()} * ground->rows();
    if (cells_ > kMaxWorldCells) {
      value.Report(fmt::format("the world's Places have more than {} cells in all", kMaxWorldCells),
                   "Use larger cells, or smaller Places.");
    }
    extent.set_x(static_cast<float>(ground->columns() * ground->cell()));
    extent.set_y(static_cast<float>(ground->rows() * ground->cell()));
    *place.mutable_ground() = *std::move(ground);
    return true;
  }

  void ReadExits(const YamlValue& exits, v1::Place& place) {
    const size_t before = exits.problems().count();
    std::set<std::string> directions;
    for (const YamlValue& value : exits.Entries()) {
      v1::Exit& exit = *place.add_exits();
      const ExitSite site = ReadExit(value, exit);
      if (const FloorPlan* floor = FloorOf(place.key())) LocateExit(site, *floor, place, exit);
      if (site.at && exit.has_area() && !Contains(exit.area(), FromProto(exit.position()))) {
        value.Report("the exit's `at` is outside its `area`",
                     "Remove `at`, and a spot in the area is chosen.");
      }
      if (!directions.insert(exit.direction()).second) {
        value.Report(fmt::format("there is already an exit {}", Quote(exit.direction())),
                     "Remove one, or give it another direction.");
      }
      if (!exit.door().empty()) doorways_[exit.door()].push_back({value, place.key(), exit.to()});
    }
    exits_have_errors_ |= exits.problems().count() > before;
  }

  ExitSite ReadExit(const YamlValue& value, v1::Exit& exit) {
    exit.set_direction(ReadDirection(value));
    if (!value.IsMap()) {
      exit.set_to(definitions_.places.Resolve(value));
      return {};
    }
    FieldReader fields(value);
    if (const auto v = fields.Require("to", "The Place that it leads to."))
      exit.set_to(definitions_.places.Resolve(*v));
    if (const auto v = fields.Get("door", "A key under `doors`."))
      exit.set_door(definitions_.doors.Resolve(*v));
    if (const auto v = fields.Get("description", "What looking that way tells."))
      exit.set_description(v->Prose());
    if (const auto v = fields.Get("entrance", "The size of the opening."))
      exit.set_entrance(ReadArea(*v));
    if (const auto v = fields.Get("hidden", "It works, but is not listed."))
      exit.set_hidden(v->Bool());
    if (const auto v = fields.Get("passes", "How much of each medium it passes on."))
      MergeGains(*v, definitions_.media, *exit.mutable_passes());
    ExitSite site;
    if (const auto v = fields.Get("at", "Where it is, from the middle of the floor."))
      site.at = ReadSpot(*v);
    if (const auto v = fields.Get("area", "Whoever walks into this part of the floor takes it."))
      site.area = ReadFloorArea(*v);
    if (const auto v = fields.Get("arrive", "Where a traveller arrives in the Place beyond.")) {
      if (const auto spot = ReadSpot(*v)) arrivals_.emplace_back(&exit, *spot);
    }
    return site;
  }

  void ReadPopulation(const YamlValue& list, v1::Place& place) {
    std::vector<PopulationEntry> entries = ReadPopulationEntries(list, definitions_.kinds);
    populator_.Populate(entries, FloorOf(place.key()), place);
  }

  const Definitions& definitions_;
  const TerrainTable& terrains_;
  Populator& populator_;
  FloorPlans floors_;
  // Those of all Places so far.
  int64_t cells_ = 0;
  // Each waits until the Place beyond has been read.
  std::vector<std::pair<v1::Exit*, WrittenSpot>> arrivals_;
  std::map<EntityId, std::string> ids_;
  // By door, in the order of their Places' keys.
  std::map<std::string, std::vector<Doorway>> doorways_;
  bool exits_have_errors_ = false;
};

}  // namespace

FloorPlans ReadPlaces(const Definitions& definitions, const TerrainTable& terrains,
                      const std::map<std::string, std::string>& regions, Populator& populator,
                      v1::World& world) {
  PlaceReader reader(definitions, terrains, populator);
  for (const auto& [key, definition] : definitions.places.all()) {
    v1::Place& place = *world.add_places();
    place.set_region(regions.at(key));
    reader.Read(definition, place);
  }
  reader.LocateArrivals();
  for (const auto& [key, definition] : definitions.doors.all()) {
    reader.ReadDoor(definition, *world.add_doors());
  }
  return std::move(reader).TakeFloors();
}

}  // namespace umwelt::content
