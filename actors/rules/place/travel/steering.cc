#include "actors/rules/place/travel/steering.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/travel/foresight.h"
#include "actors/rules/place/travel/gait.h"
#include "actors/rules/place/travel/stretch.h"

namespace umwelt {
namespace {

// A heading with less than this along a wall, which is about a degree, does not slide.
constexpr double kLeastSlide = 0.02;

// `way` is the heading, or if `sliding` its part along a wall. Nothing if that way is blocked.
std::optional<Motion> PlanSteered(PlaceContext& place, const Entity& character, Vec from, Vec way,
                                  bool sliding, Time start) {
  const double share = Distance(way, {});
  if (share < kLeastSlide) return std::nullopt;
  const Vec heading = way * (1 / share);
  const auto metres_at = [](double speed) {
    return speed * std::chrono::duration<double>(kSteeredStretch).count();
  };
  double speed = character.journey->speed * share;
  Vec to;
  if (place.ground() == nullptr) {
    const Vec aim = from + (heading * metres_at(speed));
    to = ClampToPlace(place.definition(),
                      from + ((aim - from) * ShareWithin(place.definition(), from, aim)));
  } else {
    const Footing footing = FootingOf(place, character);
    if (!footing.CanStandAt(from)) return std::nullopt;
    speed *= footing.SpeedAt(from);
    // The wall may end at any cell.
    const double most = sliding ? footing.MetresToNextStance(from, heading) : kMaxStretchMetres;
    const Vec aim = from + (heading * std::min({metres_at(speed), most, kMaxStretchMetres}));
    to = footing.EndOfTerrain(from, footing.Slide(from, aim));
  }
  if (AsStored(to) == AsStored(from)) return std::nullopt;
  return PlanStretch(
      from, FarthestForeseen(place, character, from, to, character.journey->course->facing), speed,
      start);
}

}  // namespace

void HoldCourse(PlaceContext& place, Entity& character, const v1::Steer& steer) {
  const double pace = std::clamp<double>(steer.pace(), 0, kRunningPace);
  const Course course{WrapDegrees(steer.heading()),
                      WrapDegrees(steer.has_facing() ? steer.facing() : steer.heading())};
  const Vec here = WhereaboutsOf(place, character);
  const Journey* journey = character.journey.get();
  if (pace == 0) {
    if (journey != nullptr) place.Halt(character, here);
    if (steer.has_facing()) place.SetFacing(character, course.facing);
  } else if (journey == nullptr || journey->course != course || journey->pace != pace) {
    if (SpeedOf(place.world(), character) > 0) StandUp(place, character);
    character.state.clear_walk();
    character.journey = std::make_unique<Journey>(Journey{.pace = pace, .course = course});
    SteerOn(place, character, here, place.now());
  }
}

void Steer(PlaceContext& place, Entity& character, const v1::Steer& steer) {
  if (std::isfinite(steer.heading()) && std::isfinite(steer.pace()) &&
      std::isfinite(steer.facing())) {
    HoldCourse(place, character, steer);
  }
  v1::Percept echo;
  echo.set_time_ms(MillisOf(place.now()));
  v1::Steered& steered = *echo.mutable_steered();
  steered.set_number(steer.number());
  *steered.mutable_position() = ToProto(place.SpotOf(character));
  *steered.mutable_motion() = character.state.motion();
  steered.set_facing(character.state.facing());
  place.dispatcher().SendSteered(character.handle, std::move(echo));
}

void SteerOn(PlaceContext& place, Entity& character, Vec from, Time start) {
  Journey& journey = *character.journey;
  const Course course = *journey.course;
  journey.speed = SpeedOf(place.world(), character, journey.pace);
  if (journey.speed > 0) {
    StandUp(place, character);
    from = NearestWalkableSpot(place, from, FrontalAreaOf(character));
    const Vec heading = Heading(course.heading);
    for (const auto& [way, sliding] :
         {std::pair(heading, false), {Vec{heading.x, 0}, true}, {Vec{0, heading.y}, true}}) {
      if (const auto stretch = PlanSteered(place, character, from, way, sliding, start))
        return BeginStretch(place, character, *stretch, SteerOn);
    }
  }
  // The course is kept, in case the way opens or the character's speed comes back.
  place.timers().Cancel({character.handle, Timers::Purpose::kEndOfWalk});
  journey.stretch = Motion::Resting(from);
  character.footsteps = 0;
  place.SetMotion(character, journey.stretch);
  place.SetFacing(character, course.facing);
}

void EndSteering(PlaceContext& place, Entity& character) {
  if (character.journey != nullptr && character.journey->course)
    place.Halt(character, WhereaboutsOf(place, character));
}

}  // namespace umwelt
