#include "actors/rules/bulk/estimate.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

namespace umwelt::bulk {
namespace {

// The share of a container, or of the space that a seat spans, that is matter.
constexpr double kWallShare = 0.1;

// For a kind that states no measure at all.
constexpr double kUsualCreatureKg = 70;
constexpr double kUsualFluidM3 = 0.001;
constexpr double kUsualItemMetres = 0.07;
constexpr double kUsualBagMetres = 0.3;
constexpr double kUsualSeatMetres = 0.6;
constexpr double kUsualFixtureMetres = 1;

// What a creature can get its arms around, as a multiple of its own volume.
constexpr double kCreatureCapacityRatio = 4;
// One person's share of a seat.
constexpr double kSitterMetres = 0.5;
constexpr double kSitterM3 = 0.1;
constexpr double kSeatKgPerM3 = 2000;

std::optional<double> Given(bool has, const v1::Measure& measure) {
  return has ? std::optional(measure.value()) : std::nullopt;
}

void SetIfAbsent(bool has, v1::Measure& measure, double value) {
  if (!has) measure.set_value(value);
}

class Estimator {
 public:
  Estimator(const v1::Bulk& given, KindHints hints, const Materials& materials)
      : given_(given),
        hints_(hints),
        material_(materials.at(MaterialKey())),
        shape_(*FindShape(ShapeKey())),
        bulk_(given) {}

  v1::Bulk Run() && {
    bulk_.mutable_material()->set_key(MaterialKey());
    bulk_.mutable_shape()->set_key(ShapeKey());
    bulk_.set_phase(material_.phase);
    if (!given_.has_flexible()) bulk_.mutable_flexible()->set_value(material_.flexible && !alive());
    if (!given_.has_density()) {
      bulk_.mutable_density()->set_value(Density());
      bulk_.mutable_density()->set_entered(given_.material().entered());
    }
    const double matter = MatterVolume();
    SetIfAbsent(given_.has_min_volume(), *bulk_.mutable_min_volume(), matter);
    SetIfAbsent(given_.has_mass(), *bulk_.mutable_mass(), matter * KgPerM3());
    if (IsFluid(bulk_)) {
      bulk_.mutable_actual_volume()->set_value(matter);
    } else {
      MeasureOutside(matter);
      MeasureInside();
    }
    return std::move(bulk_);
  }

 private:
  bool alive() const { return given_.role() == v1::Bulk::ROLE_CREATURE; }
  bool container() const { return given_.role() == v1::Bulk::ROLE_CONTAINER; }
  bool seat() const { return given_.role() == v1::Bulk::ROLE_SEAT; }
  double KgPerM3() const { return kWaterKgPerM3 * bulk_.density().value(); }
  double Spanned(double longest) const { return shape_.fill * std::pow(longest, 3); }
  // The capacity that is given, if it takes up space.
  std::optional<double> HollowVolume() const {
    return Given(given_.has_capacity() && !alive() && !seat(), given_.capacity());
  }

  std::string MaterialKey() const {
    if (given_.has_material()) return given_.material().key();
    if (alive()) return "flesh";
    return hints_.edible ? "food" : "wood";
  }

  std::string ShapeKey() const {
    if (given_.has_shape()) return given_.shape().key();
    if (alive()) return "humanoid";
    return seat() ? "box" : "cube";
  }

  // A given mass and size override the density of a guessed material.
  double Density() const {
    if (given_.material().entered() || !given_.has_mass()) return material_.density;
    const double water = given_.mass().value() / kWaterKgPerM3;
    if (given_.has_min_volume()) return water / given_.min_volume().value();
    if (!given_.has_longest()) return material_.density;
    return std::max(material_.density, water / std::pow(given_.longest().value(), 3));
  }

  double UsualLongest() const {
    if (seat()) return kUsualSeatMetres;
    if (!hints_.portable && !hints_.edible) return kUsualFixtureMetres;
    return container() ? kUsualBagMetres : kUsualItemMetres;
  }

  double MatterVolume() const {
    if (given_.has_min_volume()) return given_.min_volume().value();
    if (given_.has_mass()) return given_.mass().value() / KgPerM3();
    if (IsFluid(bulk_)) return kUsualFluidM3;
    if (alive() && !given_.has_longest()) return kUsualCreatureKg / kWaterKgPerM3;

    const double walls = HollowVolume().value_or(0) * kWallShare / (1 - kWallShare);
    if (walls > 0 && (container() || !given_.has_longest())) return walls;
    const double spanned =
        Spanned(Given(given_.has_longest(), given_.longest()).value_or(UsualLongest()));
    if (container() || seat()) return kWallShare * spanned;
    return std::max(walls, spanned - HollowVolume().value_or(0));
  }

  double ActualVolume(double matter) const {
    if (const auto hollow = HollowVolume()) return matter + *hollow;
    if (!container()) return matter;
    if (!given_.has_longest()) return matter / kWallShare;
    // A container keeps some capacity even if its walls are too thick for its shape.
    return std::max(Spanned(given_.longest().value()), matter / (1 - kWallShare));
  }

  void MeasureOutside(double matter) {
    const double actual = ActualVolume(matter);
    bulk_.mutable_actual_volume()->set_value(actual);
    const double spanned = seat() ? matter / kWallShare : actual;
    // A container is at least as long as its stated depth.
    const double depth = container() ? given_.max_depth().value() : 0;
    SetIfAbsent(given_.has_longest(), *bulk_.mutable_longest(),
                std::max(std::cbrt(spanned / shape_.fill), depth));
    SetIfAbsent(given_.has_frontal_area(), *bulk_.mutable_frontal_area(),
                shape_.spread * actual / bulk_.longest().value());
  }

  void SetLimits(double capacity, double max_weight, double max_depth) {
    SetIfAbsent(given_.has_capacity(), *bulk_.mutable_capacity(), capacity);
    SetIfAbsent(given_.has_max_weight(), *bulk_.mutable_max_weight(), max_weight);
    SetIfAbsent(given_.has_max_depth(), *bulk_.mutable_max_depth(), max_depth);
  }

  void MeasureInside() {
    const double actual = bulk_.actual_volume().value();
    const double mass = bulk_.mass().value();
    const double longest = bulk_.longest().value();
    if (alive()) {
      SetLimits(kCreatureCapacityRatio * actual, shape_.carry_ratio * mass, kUnlimited);
    } else if (seat()) {
      const double sitters = std::max(1.0, std::floor(longest / kSitterMetres));
      const double capacity =
          Given(given_.has_capacity(), given_.capacity()).value_or(sitters * kSitterM3);
      SetLimits(capacity, capacity * kSeatKgPerM3, kUnlimited);
    } else if (container()) {
      SetLimits(actual - bulk_.min_volume().value(), material_.load_ratio * mass, longest);
      if (!given_.has_tight()) bulk_.mutable_tight()->set_value(material_.tight);
      if (given_.entrances().empty()) {
        bulk_.add_entrances()->mutable_area()->set_value(actual / longest);
      }
    }
  }

  const v1::Bulk& given_;
  const KindHints hints_;
  const Material& material_;
  const Shape& shape_;
  v1::Bulk bulk_;
};

}  // namespace

v1::Bulk Estimate(const v1::Bulk& given, KindHints hints, const Materials& materials) {
  return Estimator(given, hints, materials).Run();
}

v1::Bulk EstimatePlace(const v1::Bulk& given, double extent) {
  v1::Bulk bulk = given;
  bulk.set_role(v1::Bulk::ROLE_PLACE);
  SetIfAbsent(given.has_capacity(), *bulk.mutable_capacity(), extent);
  SetIfAbsent(given.has_max_weight(), *bulk.mutable_max_weight(), kUnlimited);
  SetIfAbsent(given.has_max_depth(), *bulk.mutable_max_depth(), kUnlimited);
  return bulk;
}

}  // namespace umwelt::bulk
