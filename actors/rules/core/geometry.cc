#include "actors/rules/core/geometry.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

struct CompassPoint {
  std::string_view name, abbreviation;
  // As a fraction of the way from the centre to the walls.
  double east, north;
};

constexpr std::array<CompassPoint, 10> kCompass = {{{"north", "n", 0, 1},
                                                    {"east", "e", 1, 0},
                                                    {"south", "s", 0, -1},
                                                    {"west", "w", -1, 0},
                                                    {"northeast", "ne", 1, 1},
                                                    {"southeast", "se", 1, -1},
                                                    {"southwest", "sw", -1, -1},
                                                    {"northwest", "nw", -1, 1},
                                                    {"up", "u", 0.5, 0.5},
                                                    {"down", "d", -0.5, -0.5}}};

const CompassPoint* FindPoint(std::string_view word) {
  return FindIf(kCompass, [&](const CompassPoint& point) {
    return word == point.name || word == point.abbreviation;
  });
}

}  // namespace

double Bearing(Vec from, Vec to) {
  return std::fmod((std::atan2(to.x - from.x, to.y - from.y) * 180 / std::numbers::pi) + 360, 360);
}

Vec Heading(double degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  return {std::sin(radians), std::cos(radians), 0};
}

Vec Motion::velocity() const {
  return end > start ? (to - from) * (1 / std::chrono::duration<double>(end - start).count())
                     : Vec();
}

Vec FromProto(const v1::Point& point) { return {point.x(), point.y(), point.z()}; }

Motion FromProto(const v1::Motion& motion) {
  return {FromProto(motion.from()), FromProto(motion.to()), TimeOf(motion.start_ms()),
          TimeOf(motion.end_ms())};
}

v1::Point ToProto(Vec spot) {
  v1::Point point;
  point.set_x(static_cast<float>(spot.x));
  point.set_y(static_cast<float>(spot.y));
  point.set_z(static_cast<float>(spot.z));
  return point;
}

v1::Motion ToProto(const Motion& motion) {
  v1::Motion proto;
  *proto.mutable_to() = ToProto(motion.to);
  if (motion.resting()) return proto;
  *proto.mutable_from() = ToProto(motion.from);
  proto.set_start_ms(MillisOf(motion.start));
  proto.set_end_ms(MillisOf(motion.end));
  return proto;
}

bool Contains(const v1::Place& place, Vec spot) { return ClampToPlace(place, spot) == spot; }

// A line from the spot to the east crosses the outline an odd number of times.
bool Contains(const v1::Area& area, Vec spot) {
  bool inside = false;
  for (int i = 0; i < area.corners_size(); ++i) {
    const Vec a = FromProto(area.corners(i));
    const Vec b = FromProto(area.corners((i + 1) % area.corners_size()));
    if ((a.y > spot.y) != (b.y > spot.y))
      inside ^= spot.x < a.x + ((b.x - a.x) * (spot.y - a.y) / (b.y - a.y));
  }
  return inside;
}

Vec ClampToPlace(const v1::Place& place, Vec spot) {
  const Vec size = FromProto(place.extent());
  return {std::clamp(spot.x, -size.x / 2, size.x / 2), std::clamp(spot.y, -size.y / 2, size.y / 2),
          std::clamp(spot.z, 0.0, size.z)};
}

Vec RandomSpot(const v1::Place& place, Random& random) {
  constexpr double kSpread = 0.4;
  return {place.extent().x() * random.Between(-kSpread, kSpread),
          place.extent().y() * random.Between(-kSpread, kSpread), 0};
}

Vec PositionOf(const v1::Place& place, const v1::Exit& exit) {
  if (exit.has_position()) return FromProto(exit.position());
  const CompassPoint* point = FindPoint(exit.direction());
  if (point == nullptr) return {};
  return {point->east * place.extent().x() / 2, point->north * place.extent().y() / 2, 0};
}

std::optional<std::string_view> CompassDirection(std::string_view word) {
  const CompassPoint* point = FindPoint(word);
  return point == nullptr ? std::nullopt : std::optional(point->name);
}

const v1::Exit* FindExit(const v1::Place& place, std::string_view direction) {
  return FindBy(place.exits(), CompassDirection(direction).value_or(direction),
                &v1::Exit::direction);
}

const v1::Exit* ExitToward(const v1::Place& place, EntityId other) {
  return FindIf(place.exits(), [&](const v1::Exit& exit) { return PlaceId(exit.to()) == other; });
}

}  // namespace umwelt
