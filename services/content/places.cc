#include "services/content/places.h"

#include <algorithm>
#include <cmath>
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
#include "services/content/mind/opportunities.h"

namespace umwelt::content {
namespace {

constexpr float kDefaultWidthMetres = 7;
constexpr float kDefaultHeightMetres = 3;
constexpr NumberRange kPlaceSize{Dimension::kLength, 0.01, 100'000};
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

class PlaceReader {
 public:
  PlaceReader(const Definitions& definitions, Populator& populator)
      : definitions_(definitions), populator_(populator) {}

  void Read(const YamlValue& definition, v1::Place& place) {
    place.set_key(definition.key());
    place.set_name(TitleOfKey(definition.key()));
    CheckId(definition);
    FieldReader fields(definition);
    ReadExtent(fields.Get("size", "[width, depth] or [width, depth, height]. [7, 7, 3]."), place);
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

  // Call this after the last Place.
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

  void ReadExtent(const std::optional<YamlValue>& size, v1::Place& place) {
    v1::Point fallback;
    fallback.set_x(kDefaultWidthMetres);
    fallback.set_y(kDefaultWidthMetres);
    fallback.set_z(kDefaultHeightMetres);
    extent_ = size ? size->Point(kPlaceSize, kDefaultHeightMetres) : fallback;
    *place.mutable_extent() = extent_.value_or(fallback);
  }

  void CheckInside(const v1::Point& at, SourceLocation source, Problems& problems) const {
    if (!extent_) return;
    const float east = extent_->x() / 2;
    const float north = extent_->y() / 2;
    if (std::abs(at.x()) <= east && std::abs(at.y()) <= north && at.z() >= 0 &&
        at.z() <= extent_->z()) {
      return;
    }
    problems.Add(
        source,
        fmt::format("the position [{}, {}, {}] is outside its Place", at.x(), at.y(), at.z()),
        fmt::format("Measure from the middle of the floor: x from -{0} to {0}, y from -{1} "
                    "to {1}, z from 0 to {2}. Or give the Place a larger `size`.",
                    east, north, extent_->z()));
  }

  void ReadExits(const YamlValue& exits, v1::Place& place) {
    const size_t before = exits.problems().count();
    std::set<std::string> directions;
    for (const YamlValue& value : exits.Entries()) {
      v1::Exit exit = ReadExit(value);
      if (!directions.insert(exit.direction()).second) {
        value.Report(fmt::format("there is already an exit {}", Quote(exit.direction())),
                     "Remove one, or give it another direction.");
      }
      if (!exit.door().empty()) doorways_[exit.door()].push_back({value, place.key(), exit.to()});
      *place.add_exits() = std::move(exit);
    }
    exits_have_errors_ |= exits.problems().count() > before;
  }

  v1::Exit ReadExit(const YamlValue& value) const {
    v1::Exit exit;
    exit.set_direction(ReadDirection(value));
    if (!value.IsMap()) {
      exit.set_to(definitions_.places.Resolve(value));
      return exit;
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
    if (const auto v = fields.Get("at", "Where it is, from the middle of the floor.")) {
      if (const auto point = v->Point(kCoordinate, 0)) *exit.mutable_position() = *point;
      CheckInside(exit.position(), v->source(), v->problems());
    }
    return exit;
  }

  void ReadPopulation(const YamlValue& list, v1::Place& place) {
    const std::vector<PopulationEntry> entries = ReadPopulationEntries(list, definitions_.kinds);
    for (const PopulationEntry& entry : entries) {
      CheckInside(entry.pattern.position(), entry.source, list.problems());
    }
    populator_.Populate(entries, place);
  }

  const Definitions& definitions_;
  Populator& populator_;
  // The size of the Place being read. Absent if that is invalid.
  std::optional<v1::Point> extent_;
  std::map<EntityId, std::string> ids_;
  // By door, in the order of their Places' keys.
  std::map<std::string, std::vector<Doorway>> doorways_;
  bool exits_have_errors_ = false;
};

}  // namespace

void ReadPlaces(const Definitions& definitions, const std::map<std::string, std::string>& regions,
                Populator& populator, v1::World& world) {
  PlaceReader reader(definitions, populator);
  for (const auto& [key, definition] : definitions.places.all()) {
    v1::Place& place = *world.add_places();
    place.set_region(regions.at(key));
    reader.Read(definition, place);
  }
  for (const auto& [key, definition] : definitions.doors.all()) {
    reader.ReadDoor(definition, *world.add_doors());
  }
}

}  // namespace umwelt::content
