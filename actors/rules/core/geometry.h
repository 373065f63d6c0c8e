// Where things are within a Place, in metres from its centre, or from its landscape's.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "actors/rules/core/ids.h"
#include "actors/rules/core/random.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

struct Vec {
  double x = 0, y = 0, z = 0;

  bool operator==(const Vec&) const = default;
  Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline double Distance(Vec a, Vec b) {
  const Vec d = a - b;
  return std::sqrt((d.x * d.x) + (d.y * d.y) + (d.z * d.z));
}

// The same angle, from 0 up to 360.
inline double WrapDegrees(double degrees) { return std::fmod(std::fmod(degrees, 360) + 360, 360); }
// In degrees clockwise from north, from 0 up to 360.
double Bearing(Vec from, Vec to);
// One metre along a bearing.
Vec Heading(double degrees);

// A straight move at a steady speed, or a thing at rest at `to`.
struct Motion {
  Vec from, to;
  Time start, end;

  static Motion Resting(Vec spot) { return {.to = spot}; }

  bool operator==(const Motion&) const = default;
  bool resting() const { return end == Time(); }
  Vec At(Time now) const {
    if (now >= end) return to;
    if (now <= start) return from;
    return from + (to - from) * (std::chrono::duration<double>(now - start) / (end - start));
  }
  // In metres a second, between `start` and `end`.
  Vec velocity() const;
};

Vec FromProto(const v1::Point& point);
Motion FromProto(const v1::Motion& motion);
v1::Point ToProto(Vec spot);
v1::Motion ToProto(const Motion& motion);

bool Contains(const v1::Place& place, Vec spot);

bool Contains(const v1::Area& area, Vec spot);
// The nearest spot within the Place.
Vec ClampToPlace(const v1::Place& place, Vec spot);

// Somewhere on the floor, clear of the walls.
Vec RandomSpot(const v1::Place& place, Random& random);

Vec PositionOf(const v1::Place& place, const v1::Exit& exit);

// "north" for "n" or "north", and so on for the points of the compass, up and down.
std::optional<std::string_view> CompassDirection(std::string_view word);

const v1::Exit* FindExit(const v1::Place& place, std::string_view direction);

// The exit of `place` that leads to another Place, if any does.
const v1::Exit* ExitToward(const v1::Place& place, EntityId other);

}  // namespace umwelt
