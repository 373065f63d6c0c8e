#include "services/content/definitions/bulk_keys.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "services/content/definitions/definitions.h"
#include "services/content/definitions/materials.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kMass{Dimension::kMass, 1e-6, 1e9};
constexpr NumberRange kWeightLimit{Dimension::kMass, 0, 1e12};
constexpr NumberRange kLongest{Dimension::kLength, 0.0001, 10'000};
constexpr NumberRange kDepthLimit{Dimension::kLength, 0, 10'000};
constexpr NumberRange kArea{Dimension::kArea, 1e-8, 1e8};
constexpr NumberRange kCapacity{Dimension::kVolume, 0, 1e9};
constexpr double kDefaultSnugShare = 0.6;

struct MeasureKey {
  std::string_view key;
  std::string_view help;
  NumberRange range;
  v1::Measure* (v1::Bulk::*field)();
  void (v1::Bulk::*clear)();
};

using Bulk = v1::Bulk;

constexpr auto kMeasureKeys = std::to_array<MeasureKey>({
    {"density", "In place of its material's.", kDensity, &Bulk::mutable_density,
     &Bulk::clear_density},
    {"mass", "When it is empty.", kMass, &Bulk::mutable_mass, &Bulk::clear_mass},
    {"longest", "Its greatest length.", kLongest, &Bulk::mutable_longest, &Bulk::clear_longest},
    {"volume", "The least room that it takes.", kAmount, &Bulk::mutable_min_volume,
     &Bulk::clear_min_volume},
    {"frontal_area", "The least opening that it goes through.", kArea, &Bulk::mutable_frontal_area,
     &Bulk::clear_frontal_area},
    {"capacity", "The volume that it holds.", kCapacity, &Bulk::mutable_capacity,
     &Bulk::clear_capacity},
    {"max_weight", "The mass that it holds or carries.", kWeightLimit, &Bulk::mutable_max_weight,
     &Bulk::clear_max_weight},
    {"max_depth", "The longest thing that it holds.", kDepthLimit, &Bulk::mutable_max_depth,
     &Bulk::clear_max_depth},
    {"protrusion", "How far a thing may stick out of it.", kDepthLimit, &Bulk::mutable_protrusion,
     &Bulk::clear_protrusion},
});

template <typename Measure, typename T>
void SetMeasure(Measure& measure, T value, bool entered) {
  measure.set_value(value);
  measure.set_entered(entered);
}

void SetChoice(Bulk::Choice& choice, const std::string& key, bool entered) {
  choice.set_key(key);
  choice.set_entered(entered);
}

std::vector<std::string_view> ShapeKeys(bool bodies_only) {
  std::vector<std::string_view> keys;
  for (const bulk::Shape& shape : bulk::Shapes()) {
    if (!bodies_only || shape.carry_ratio > 0) keys.push_back(shape.key);
  }
  return keys;
}

double ReadSnug(const YamlValue& value) {
  const std::string& text = value.node().text;
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text.front())) == 0) {
    return value.Number(kPortion);
  }
  return value.Bool() ? kDefaultSnugShare : 0;
}

void AddEntrance(const YamlValue& value, const std::string& name, bool entered, Bulk& bulk) {
  v1::Entrance& entrance = *bulk.add_entrances();
  entrance.set_name(name);
  if (!value.IsMap()) return SetMeasure(*entrance.mutable_area(), ReadArea(value), entered);
  FieldReader fields(value);
  if (const auto v = fields.Require("area", "An area, or two lengths."))
    SetMeasure(*entrance.mutable_area(), ReadArea(*v), entered);
  if (const auto v = fields.Get("always_open", "No lid shuts it."))
    entrance.set_always_open(v->Bool());
}

// An entered size invalidates the estimates, which assumed another size.
void ForgetEstimatedMeasures(Bulk& bulk) {
  for (const MeasureKey& each : kMeasureKeys) {
    if (!(bulk.*each.field)()->entered()) (bulk.*each.clear)();
  }
  if (!bulk.entrances().empty() && !bulk.entrances(0).area().entered()) bulk.clear_entrances();
}

}  // namespace

double ReadArea(const YamlValue& value) {
  if (!value.IsList()) return value.Number(kArea);
  const std::vector<YamlValue> sides = value.Items();
  if (sides.size() == 2) return sides[0].Number(kLongest) * sides[1].Number(kLongest);
  value.Report(fmt::format("{} takes an area, or two lengths", Quote(value.key())),
               "Write it as 1.8 m2, or as [0.9 m, 2 m].");
  return 1;
}

v1::Bulk ReadPlaceBulk(FieldReader& fields, const v1::Point& extent) {
  Bulk given;
  if (const auto v = fields.Get("capacity", "The volume that it holds."))
    SetMeasure(*given.mutable_capacity(), v->Number(kCapacity), true);
  if (const auto v = fields.Get("max_weight", "The mass that it holds."))
    SetMeasure(*given.mutable_max_weight(), v->Number(kWeightLimit), true);
  if (const auto v = fields.Get("max_depth", "The longest thing that it holds."))
    SetMeasure(*given.mutable_max_depth(), v->Number(kDepthLimit), true);
  return bulk::EstimatePlace(given, double{extent.x()} * extent.y() * extent.z());
}

void SetExitEntrances(v1::World& world) {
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

void WrittenBulk::Merge(FieldReader& fields, const Materials& materials) {
  if (const auto v = fields.Get("estimates", "Measures that any entered size overrides.")) {
    FieldReader estimates(*v);
    Read(estimates, materials, false);
  }
  Read(fields, materials, true);
  if (const auto v = fields.Get("seat", "It can be sat on.")) {
    seat_ = v->Bool();
    entered_.insert_or_assign("seat", *v);
  }
}

void WrittenBulk::Read(FieldReader& fields, const Materials& materials, bool entered) {
  // `none` removes what was inherited, and an estimate never replaces what was entered.
  const auto field = [&](std::string_view key, std::string_view help,
                         auto clear) -> std::optional<YamlValue> {
    const std::optional<YamlValue> value = fields.Get(key, help);
    const std::string name(key == "entrances" ? "entrance" : key);
    if (!value || (!entered && entered_.contains(name))) return std::nullopt;
    (given_.*clear)();
    entered_.erase(name);
    if (value->IsNone()) return std::nullopt;
    if (entered) entered_.emplace(name, *value);
    return value;
  };
  if (const auto v =
          field("material", "A built-in one, or a key under `materials`.", &Bulk::clear_material)) {
    const std::string key = materials.Resolve(*v);
    if (!key.empty()) SetChoice(*given_.mutable_material(), key, entered);
  }
  if (const auto v =
          field("shape", "From which its other measures are estimated.", &Bulk::clear_shape)) {
    const std::string key = v->KnownName("shape", ShapeKeys(false));
    if (!key.empty()) SetChoice(*given_.mutable_shape(), key, entered);
  }
  for (const MeasureKey& each : kMeasureKeys) {
    if (const auto v = field(each.key, each.help, each.clear)) {
      SetMeasure(*(given_.*each.field)(), v->Number(each.range), entered);
    }
  }
  if (const auto v =
          field("flexible", "It can be folded, and swells as it is filled.", &Bulk::clear_flexible))
    SetMeasure(*given_.mutable_flexible(), v->Bool(), entered);
  if (const auto v = field("tight", "It holds liquids.", &Bulk::clear_tight))
    SetMeasure(*given_.mutable_tight(), v->Bool(), entered);
  if (const auto v = field("snug", "It grips one rigid thing.", &Bulk::clear_snug))
    SetMeasure(*given_.mutable_snug(), ReadSnug(*v), entered);

  const auto one = field("entrance", "Its opening.", &Bulk::clear_entrances);
  if (one) AddEntrance(*one, "", entered, given_);
  if (const auto v = field("entrances", "Its openings, by name.", &Bulk::clear_entrances)) {
    if (one)
      v->Report("there is an `entrance` as well as `entrances`",
                "Name them all under `entrances`.");
    for (const YamlValue& named : v->Entries()) AddEntrance(named, named.key(), entered, given_);
  }
}

v1::Bulk WrittenBulk::Estimate(const v1::Kind& kind, const Materials& materials) const {
  Bulk given = given_;
  if (given.mass().entered() || given.longest().entered() || given.min_volume().entered()) {
    ForgetEstimatedMeasures(given);
  }
  if (seat_) given.set_role(Bulk::ROLE_SEAT);
  if (kind.container()) given.set_role(Bulk::ROLE_CONTAINER);
  if (kind.creature()) given.set_role(Bulk::ROLE_CREATURE);
  return bulk::Estimate(given, {kind.portable(), kind.edible()}, materials.table());
}

void WrittenBulk::Validate(const v1::Kind& kind, bool is_door) const {
  const Bulk& bulk = kind.bulk();
  // If `found`, reports the fault at each of `keys` that was entered.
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
  forbid(kind.creature() && bulk::FindShape(bulk.shape().key())->carry_ratio == 0, {"shape"},
         "is a creature, so its shape must be that of a body",
         fmt::format("Choose from: {}.", fmt::join(ShapeKeys(true), ", ")));

  constexpr double kSlack = 1.001;
  const double longest = bulk.longest().value();
  const double matter = bulk.min_volume().value();
  const double kg = matter * bulk::kWaterKgPerM3 * bulk.density().value();
  const double cube = kSlack * std::pow(longest, 3);
  const bool too_much_capacity =
      kind.container() && bulk.capacity().entered() && bulk.capacity().value() > cube;
  forbid(too_much_capacity, {"capacity"}, "has more capacity than fits in its length",
         "Lower `capacity`, or raise `longest`.");
  forbid(
      !too_much_capacity && matter > cube, {"longest"}, "has more matter than fits in its length",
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
  const bool entrance_too_wide =
      std::ranges::any_of(bulk.entrances(), [&](const v1::Entrance& entrance) {
        return entrance.area().entered() && entrance.area().value() > face;
      });
  forbid(kind.container() && entrance_too_wide, {"entrance", "entrances"},
         "has an opening wider than itself", "Lower the area, or raise `longest`.");
}

}  // namespace umwelt::content
