// Positions, and where a motion leads.
#pragma once

#include "umwelt/v1/common.pb.h"

namespace umwelt {

// In metres from the centre of the Place: east, north and up.
struct ScenePosition {
  double x = 0;
  double y = 0;
  double z = 0;

  static ScenePosition Of(const v1::Point& point) { return {point.x(), point.y(), point.z()}; }
  // Goes on along the line after the motion's end.
  static ScenePosition Along(const v1::Motion& motion, double time_ms);

  ScenePosition operator+(ScenePosition other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
  ScenePosition operator-(ScenePosition other) const { return *this + (other * -1); }
  ScenePosition operator*(double times) const { return {x * times, y * times, z * times}; }
};

}  // namespace umwelt
