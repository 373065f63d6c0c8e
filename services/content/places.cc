#include "services/content/places.h"

#include <algorithm>
#include <array>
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
#include "services/content/mind/offers.h"

namespace umwelt::content {
namespace {

constexpr float kUsualWidthMetres = 7;
constexpr float kUsualHeightMetres = 3;
constexpr Range kPlaceSize{Dimension::kLength, 0.01, 100'000};
constexpr int kMaxOccupants = 1'000'000;

std::string ReadDirection(const Value& exit) {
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

  void Read(const Value& definition, v1::Place& place) {
    place.set_key(definition.key());
    place.set_name(TitleOfKey(definition.key()));
    CheckId(definition);
    Fields fields(definition);
    ReadExtent(fields["size"], place);
    *place.mutable_bulk() = ReadPlaceBulk(fields, place.extent());
    if (const auto v = fields["name"]) place.set_name(v->Name());
    if (const auto v = fields["description"]) place.set_description(v->Prose());
    if (const auto v = fields["details"]) MergeDetails(*v, *place.mutable_details());
    if (const auto v = fields["max_occupants"]) place.set_max_occupants(v->Count(0, kMaxOccupants));
    if (const auto v = fields["max_players"]) place.set_max_players(v->Count(0, kMaxOccupants));
    if (const auto v = fields["players_only"]) place.set_players_only(v->Switch());
    ReadPerceptionOfPlace(fields, definitions_, place);
    if (const auto v = fields["offers"]) ReadOffersOfPlace(*v, definitions_, place);
    if (const auto v = fields["exits"]) ReadExits(*v, place);
    if (const auto v = fields["population"]) ReadPopulation(*v, place);
  }

  // After the last Place.
  void ReadDoor(const Value& definition, v1::Door& door) {
    door.set_key(definition.key());
    door.set_kind(std::string(kDoorKindPrefix) + definition.key());
    const std::vector<Doorway>& doorways = doorways_[definition.key()];
    if (doorways.empty()) {
      // Its exit may be one that could not be read.
      if (exits_doubtful_ || definition.problems().skipped_any()) return;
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
                      Quote(first.from), Quote(first.to), Cite(first.exit.source())),
          "A door joins two Places. Define another for this exit.");
    }
  }

 private:
  struct Doorway {
    Value exit;
    std::string from;
    std::string to;
  };

  void CheckId(const Value& definition) {
    const auto [other, fresh] = ids_.emplace(PlaceId(definition.key()), definition.key());
    if (fresh) return;
    definition.Report(fmt::format("the keys {} and {} happen to give the same id",
                                  Quote(definition.key()), Quote(other->second)),
                      "Rename the newer Place.");
  }

  void ReadExtent(const std::optional<Value>& size, v1::Place& place) {
    v1::Point usual;
    usual.set_x(kUsualWidthMetres);
    usual.set_y(kUsualWidthMetres);
    usual.set_z(kUsualHeightMetres);
    extent_ = size ? size->Point(kPlaceSize, kUsualHeightMetres) : usual;
    *place.mutable_extent() = extent_.value_or(usual);
  }

  void CheckInside(const v1::Point& at, Source source, Problems& problems) const {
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

  void ReadExits(const Value& exits, v1::Place& place) {
    const size_t before = exits.problems().tally();
    std::set<std::string> directions;
    for (const Value& value : exits.Entries()) {
      v1::Exit exit = ReadExit(value);
      if (!directions.insert(exit.direction()).second) {
        value.Report(fmt::format("there is already an exit {}", Quote(exit.direction())),
                     "Remove one, or give it another direction.");
      }
      if (!exit.door().empty()) doorways_[exit.door()].push_back({value, place.key(), exit.to()});
      *place.add_exits() = std::move(exit);
    }
    exits_doubtful_ |= exits.problems().tally() > before;
  }

  v1::Exit ReadExit(const Value& value) const {
    v1::Exit exit;
    exit.set_direction(ReadDirection(value));
    if (!value.IsMap()) {
      exit.set_to(definitions_.places.Resolve(value));
      return exit;
    }
    Fields fields(value);
    if (const auto v = fields.Require("to")) exit.set_to(definitions_.places.Resolve(*v));
    if (const auto v = fields["door"]) exit.set_door(definitions_.doors.Resolve(*v));
    if (const auto v = fields["description"]) exit.set_description(v->Prose());
    if (const auto v = fields["entrance"]) exit.set_entrance(ReadArea(*v));
    if (const auto v = fields["hidden"]) exit.set_hidden(v->Switch());
    if (const auto v = fields["passes"]) MergeGains(*v, definitions_.media, *exit.mutable_passes());
    if (const auto v = fields["at"]) {
      if (const auto point = v->Point(kCoordinate, 0)) *exit.mutable_position() = *point;
      CheckInside(exit.position(), v->source(), v->problems());
    }
    return exit;
  }

  void ReadPopulation(const Value& list, v1::Place& place) {
    const std::vector<Entry> entries = ReadEntries(list, definitions_.kinds);
    for (const Entry& entry : entries) {
      CheckInside(entry.pattern.position(), entry.source, list.problems());
    }
    populator_.Populate(entries, place);
  }

  const Definitions& definitions_;
  Populator& populator_;
  // Of the Place being read. Absent if its size is faulty.
  std::optional<v1::Point> extent_;
  std::map<EntityId, std::string> ids_;
  // By door, in the order of their Places' keys.
  std::map<std::string, std::vector<Doorway>> doorways_;
  bool exits_doubtful_ = false;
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
