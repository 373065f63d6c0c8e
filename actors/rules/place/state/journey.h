// What keeps a creature moving from one straight stretch to the next.
#pragma once

#include <optional>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/ground/path_search.h"

namespace umwelt {

// As in v1::Steer.
inline constexpr double kSneakingPace = 0.5;
inline constexpr double kWalkingPace = 1;
inline constexpr double kRunningPace = 2;

// Where a walk is to.
struct Destination {
  Vec spot;
  // The thing that is thought to be there. The walk then ends an arm's length short of the spot.
  Handle thing = Handle::kNone;
  // The exit to take there.
  const v1::Exit* exit = nullptr;
  // The walker cannot see, and so goes straight until it meets something.
  bool blind = false;
  // The walker does not know where the spot is, so its motion must not tell.
  bool secret = false;
};

// The course that a player holds, in degrees clockwise from north.
struct Course {
  double heading = 0;
  double facing = 0;

  bool operator==(const Course&) const = default;
};

// A walk, or with a `course` a spell of steering. No observer is ever given any of it.
struct Journey {
  double pace = kWalkingPace;
  std::optional<Course> course;

  Destination destination;
  // The turns that are still ahead, the next one last, and how the path that they are from ends.
  std::vector<Vec> turns;
  Path::End end = Path::End::kPartWay;
  int searches = 0;

  // The current stretch, the speed on floor that it was made for, and when and where it ends. That
  // is before the stretch's own end if the walker is to meet an exit or a wall that it cannot see.
  Motion stretch;
  double speed = 0;
  Time until;
  Vec stop;
};

}  // namespace umwelt
