#include "services/content/definitions/bulk_keys.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "services/content/definitions/definitions.h"
#include "services/content/definitions/materials.h"

namespace umwelt::content {
namespace {

constexpr Range kMass{Dimension::kMass, 1e-6, 1e9};
constexpr Range kWeightLimit{Dimension::kMass, 0, 1e12};
constexpr Range kLongest{Dimension::kLength, 0.0001, 10'000};
constexpr Range kDepthLimit{Dimension::kLength, 0, 10'000};
constexpr Range kArea{Dimension::kArea, 1e-8, 1e8};
constexpr Range kCapacity{Dimension::kVolume, 0, 1e9};
constexpr Range kPortion{Dimension::kShare, 0, 1};
constexpr double kUsualSnugShare = 0.6;
constexpr double kUsualDraughtM3 = 0.000'25;
constexpr double kUsualHeavyShare = 0.25;

struct MeasureKey {
  std::string_view key;
  Range range;
  v1::Measure* (v1::Bulk::*field)();
  void (v1::Bulk::*clear)();
};

using Bulk = v1::Bulk;

constexpr auto kMeasureKeys = std::to_array<MeasureKey>({
    {"density", kDensity, &Bulk::mutable_density, &Bulk::clear_density},
    {"mass", kMass, &Bulk::mutable_mass, &Bulk::clear_mass},
    {"longest", kLongest, &Bulk::mutable_longest, &Bulk::clear_longest},
    {"volume", kAmount, &Bulk::mutable_min_volume, &Bulk::clear_min_volume},
    {"frontal_area", kArea, &Bulk::mutable_frontal_area, &Bulk::clear_frontal_area},
    {"capacity", kCapacity, &Bulk::mutable_capacity, &Bulk::clear_capacity},
    {"max_weight", kWeightLimit, &Bulk::mutable_max_weight, &Bulk::clear_max_weight},
    {"max_depth", kDepthLimit, &Bulk::mutable_max_depth, &Bulk::clear_max_depth},
    {"protrusion", kDepthLimit, &Bulk::mutable_protrusion, &Bulk::clear_protrusion},
});

template <typename Marked, typename T>
void Mark(Marked& marked, T value, bool entered) {
  marked.set_value(value);
  marked.set_entered(entered);
}

void Choose(Bulk::Choice& choice, const std::string& key, bool entered) {
  choice.set_key(key);
  choice.set_entered(entered);
}

std::vector<std::string_view> ShapeKeys(bool bodies_only) {
  std::vector<std::string_view> keys;
  for (const bulk::Shape& shape : bulk::Shapes()) {
    if (!bodies_only || shape.carries > 0) keys.push_back(shape.key);
  }
  return keys;
}

std::string ReadShape(const Value& value) {
  std::string key = value.Name();
  if (key.empty() || bulk::FindShape(key) != nullptr) return key;
  value.Report("unknown shape " + Quote(key), OfferChoices(key, ShapeKeys(false)));
  return "";
}

double ReadSnug(const Value& value) {
  const std::string& text = value.node().text;
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text.front())) == 0) {
    return value.Number(kPortion);
  }
  return value.Switch() ? kUsualSnugShare : 0;
}

void AddEntrance(const Value& value, const std::string& name, bool entered, Bulk& bulk) {
  v1::Entrance& entrance = *bulk.add_entrances();
  entrance.set_name(name);
  if (!value.IsMap()) return Mark(*entrance.mutable_area(), ReadArea(value), entered);
  Fields fields(value);
  if (const auto v = fields.Require("area")) Mark(*entrance.mutable_area(), ReadArea(*v), entered);
  if (const auto v = fields["always_open"]) entrance.set_always_open(v->Switch());
}

// An entered size makes whatever was estimated from another size out of date.
void ForgetEstimatedMeasures(Bulk& bulk) {
  for (const MeasureKey& each : kMeasureKeys) {
    if (!(bulk.*each.field)()->entered()) (bulk.*each.clear)();
  }
  if (!bulk.entrances().empty() && !bulk.entrances(0).area().entered()) bulk.clear_entrances();
}

}  // namespace

double ReadArea(const Value& value) {
  if (!value.IsList()) return value.Number(kArea);
  const std::vector<Value> sides = value.Items();
  if (sides.size() == 2) return sides[0].Number(kLongest) * sides[1].Number(kLongest);
  value.Report(fmt::format("{} takes an area, or two lengths", Quote(value.key())),
               "Write it as 1.8 m2, or as [0.9 m, 2 m].");
  return 1;
}

v1::Bulk ReadPlaceBulk(Fields& fields, const v1::Point& extent) {
  Bulk given;
  for (const MeasureKey& each : kMeasureKeys) {
    if (each.key != "capacity" && !each.key.starts_with("max_")) continue;
    if (const auto v = fields[each.key]) Mark(*(given.*each.field)(), v->Number(each.range), true);
  }
  return bulk::EstimatePlace(given, double{extent.x()} * extent.y() * extent.z());
}

void SetUsualBulk(v1::Settings& settings) {
  settings.set_doorway(kUsualDoorwayM2);
  settings.set_draught(kUsualDraughtM3);
  settings.set_heavy(kUsualHeavyShare);
}

void ReadBulkSettings(Fields& fields, v1::Settings& settings) {
  if (const auto v = fields["doorway"]) settings.set_doorway(ReadArea(*v));
  if (const auto v = fields["draught"]) settings.set_draught(v->Number(kAmount));
  if (const auto v = fields["heavy"]) settings.set_heavy(v->Number(kPortion));
}

void SettleExits(v1::World& world) {
  std::map<std::string, double> widest;
  for (const v1::Kind& kind : world.kinds()) {
    if (!kind.key().starts_with(kDoorKindPrefix)) continue;
    for (const v1::Entrance& entrance : kind.bulk().entrances()) {
      double& area = widest[kind.key().substr(kDoorKindPrefix.size())];
      area = std::max(area, entrance.area().value());
    }
  }
  for (v1::Place& place : *world.mutable_places()) {
    for (v1::Exit& exit : *place.mutable_exits()) {
      const double own = exit.entrance() > 0 ? exit.entrance() : bulk::kUnlimited;
      const auto door = widest.find(exit.door());
      if (door != widest.end()) {
        exit.set_entrance(std::min(own, door->second));
      } else {
        exit.set_entrance(exit.door().empty() || exit.entrance() > 0 ? own
                                                                     : world.settings().doorway());
      }
    }
  }
}

void WrittenBulk::Merge(Fields& fields, const Materials& materials) {
  if (const auto v = fields["estimates"]) {
    Fields estimates(*v);
    Read(estimates, materials, false);
  }
  Read(fields, materials, true);
  if (const auto v = fields["seat"]) {
    seat_ = v->Switch();
    entered_.insert_or_assign("seat", *v);
  }
}

void WrittenBulk::Read(Fields& fields, const Materials& materials, bool entered) {
  // `none` takes away what was inherited, and an estimate never replaces what was entered.
  const auto field = [&](std::string_view key, auto clear) -> std::optional<Value> {
    const std::optional<Value> value = fields[key];
    const std::string name(key == "entrances" ? "entrance" : key);
    if (!value || (!entered && entered_.contains(name))) return std::nullopt;
    (given_.*clear)();
    entered_.erase(name);
    if (value->IsNone()) return std::nullopt;
    if (entered) entered_.emplace(name, *value);
    return value;
  };
  if (const auto v = field("material", &Bulk::clear_material)) {
    const std::string key = materials.Resolve(*v);
    if (!key.empty()) Choose(*given_.mutable_material(), key, entered);
  }
  if (const auto v = field("shape", &Bulk::clear_shape)) {
    const std::string key = ReadShape(*v);
    if (!key.empty()) Choose(*given_.mutable_shape(), key, entered);
  }
  for (const MeasureKey& each : kMeasureKeys) {
    if (const auto v = field(each.key, each.clear)) {
      Mark(*(given_.*each.field)(), v->Number(each.range), entered);
    }
  }
  if (const auto v = field("flexible", &Bulk::clear_flexible))
    Mark(*given_.mutable_flexible(), v->Switch(), entered);
  if (const auto v = field("tight", &Bulk::clear_tight))
    Mark(*given_.mutable_tight(), v->Switch(), entered);
  if (const auto v = field("snug", &Bulk::clear_snug))
    Mark(*given_.mutable_snug(), ReadSnug(*v), entered);

  const auto one = field("entrance", &Bulk::clear_entrances);
  if (one) AddEntrance(*one, "", entered, given_);
  if (const auto v = field("entrances", &Bulk::clear_entrances)) {
    if (one)
      v->Report("there is an `entrance` as well as `entrances`",
                "Name them all under `entrances`.");
    for (const Value& named : v->Entries()) AddEntrance(named, named.key(), entered, given_);
  }
}

v1::Bulk WrittenBulk::Settle(const v1::Kind& kind, const Materials& materials) const {
  Bulk given = given_;
  if (given.mass().entered() || given.longest().entered() || given.min_volume().entered()) {
    ForgetEstimatedMeasures(given);
  }
  if (seat_) given.set_role(Bulk::ROLE_SEAT);
  if (kind.container()) given.set_role(Bulk::ROLE_CONTAINER);
  if (kind.creature()) given.set_role(Bulk::ROLE_CREATURE);
  return bulk::Estimate(given, {kind.portable(), kind.edible()}, materials.table());
}

void WrittenBulk::Vet(const v1::Kind& kind, bool is_door) const {
  const Bulk& bulk = kind.bulk();
  // At each of these keys that was entered.
  const auto forbid = [&](bool found, std::initializer_list<const char*> keys,
                          std::string_view fault, const std::string& remedy) {
    for (const char* key : keys) {
      const auto value = entered_.find(key);
      if (!found || value == entered_.end()) continue;
      value->second.Report(Quote(kind.key()) + ' ' + fmt::format(fmt::runtime(fault), key), remedy);
    }
  };
  forbid(seat_ && bulk.role() != Bulk::ROLE_SEAT, {"seat"},
         "is a container or a creature, so it cannot be a seat", "Let it be one or the other.");
  if (bulk::IsFluid(bulk)) {
    forbid(true, {"longest", "frontal_area", "shape", "capacity"},
           "is a liquid or a gas, so it has no `{}`", "Give it a `volume` or a `mass`.");
    forbid(bulk.role() != Bulk::ROLE_UNSPECIFIED || is_door, {"material"},
           "is a liquid or a gas, so it cannot be a container, a creature, a seat or a door",
           "Choose a solid material. A fluid goes in a container's `contents`.");
    return;
  }
  const std::string make_container = "Add `container: true`, or remove it.";
  forbid(bulk.role() == Bulk::ROLE_UNSPECIFIED &&
             bulk.max_weight().value() + bulk.max_depth().value() > 0,
         {"max_weight", "max_depth"}, "holds nothing, so it has no `{}`", make_container);
  forbid(!kind.container() && !is_door, {"entrance"}, "is no container, so it has no `{}`",
         make_container);
  forbid(!kind.container() &&
             (bulk.tight().value() || bulk.snug().value() + bulk.protrusion().value() > 0),
         {"tight", "snug", "protrusion"}, "is no container, so `{}` does not apply",
         make_container);
  forbid(kind.creature() && bulk::FindShape(bulk.shape().key())->carries == 0, {"shape"},
         "is a creature, so its shape must be that of a body",
         fmt::format("Choose from: {}.", fmt::join(ShapeKeys(true), ", ")));

  constexpr double kSlack = 1.001;
  const double longest = bulk.longest().value();
  const double matter = bulk.min_volume().value();
  const double kg = matter * bulk::kWaterKgPerM3 * bulk.density().value();
  const double cube = kSlack * std::pow(longest, 3);
  const bool cavernous =
      kind.container() && bulk.capacity().entered() && bulk.capacity().value() > cube;
  forbid(cavernous, {"capacity"}, "has more capacity than fits in its length",
         "Lower `capacity`, or raise `longest`.");
  forbid(
      !cavernous && matter > cube, {"longest"}, "has more matter than fits in its length",
      fmt::format("{:.3g} kg at a density of {:g} is at least {:.3g} m long. Change one of them.",
                  bulk.mass().value(), bulk.density().value(), std::cbrt(matter)));
  forbid(std::max(kg / bulk.mass().value(), bulk.mass().value() / kg) > kSlack, {"volume"},
         "has a mass that its volume and density contradict",
         "Give only one of `mass` and `volume`.");
  forbid(kind.container() && bulk.max_depth().value() > kSlack * longest, {"max_depth"},
         "is deeper than it is long",
         "Lower `max_depth`. To let things stick out, add `protrusion`.");
  // A length that is only an estimate contradicts nothing.
  const double face = bulk.longest().entered() ? kSlack * longest * longest : bulk::kUnlimited;
  forbid(bulk.frontal_area().entered() && bulk.frontal_area().value() > face, {"frontal_area"},
         "is wider than it is long", "Lower `frontal_area`, or raise `longest`.");
  const bool gapes = std::ranges::any_of(bulk.entrances(), [&](const v1::Entrance& entrance) {
    return entrance.area().entered() && entrance.area().value() > face;
  });
  forbid(kind.container() && gapes, {"entrance", "entrances"}, "has an opening wider than itself",
         "Lower the area, or raise `longest`.");
}

}  // namespace umwelt::content
