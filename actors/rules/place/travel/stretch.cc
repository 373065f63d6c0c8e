#include "actors/rules/place/travel/stretch.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/travel/exit_areas.h"
#include "actors/rules/place/travel/gait.h"

namespace umwelt {

double ShareWithin(const v1::Place& place, Vec from, Vec to) {
  // Less than this is the rounding of a heading that runs along the edge.
  constexpr double kNegligibleMetres = 1e-6;
  const Vec edge = ClampToPlace(place, to);
  double share = 1;
  for (const auto axis : {&Vec::x, &Vec::y, &Vec::z}) {
    if (std::abs(to.*axis - edge.*axis) > kNegligibleMetres)
      share = std::min(share, (edge.*axis - from.*axis) / (to.*axis - from.*axis));
  }
  return std::max(share, 0.0);
}

Vec WhereaboutsOf(const PlaceContext& place, const Entity& entity) {
  const bool overdue = entity.journey != nullptr && !entity.motion().resting() &&
                       place.now() >= entity.journey->until;
  return overdue ? entity.journey->stop : place.SpotOf(entity);
}

Motion PlanStretch(Vec from, Vec to, double speed, Time start) {
  // A speed may be next to nothing, and the actors' clock ends within three centuries.
  constexpr double kLongestSeconds = 3650.0 * 86400;
  const double seconds = std::min(Distance(from, to) / speed, kLongestSeconds);
  return {AsStored(from), AsStored(to), start,
          start + Millis(std::max<int64_t>(1, std::llround(seconds * 1000)))};
}

void BeginStretch(PlaceContext& place, Entity& walker, const Motion& stretch, NextStretch next) {
  Journey& journey = *walker.journey;
  double share = ShareWithin(place.definition(), stretch.from, stretch.to);
  std::optional<ExitAhead> ahead = FindExitAhead(place, walker, stretch.from, stretch.to);
  if (ahead && ahead->share > share) ahead.reset();
  if (ahead) share = ahead->share;

  journey.stretch = stretch;
  journey.until = stretch.start + std::chrono::floor<Millis>((stretch.end - stretch.start) * share);
  journey.stop = AsStored(
      ClampToPlace(place.definition(),
                   share == 1 ? stretch.to : stretch.from + ((stretch.to - stretch.from) * share)));
  walker.footsteps = FootstepsAt(place, walker, journey.pace);
  // Without ground a walk is one stretch, whose end would tell the secret. So the walker stays put
  // until it arrives.
  const bool stays_put = journey.destination.secret && place.ground() == nullptr;
  place.SetMotion(walker, stays_put ? Motion::Resting(place.SpotOf(walker)) : stretch);
  if (journey.course) place.SetFacing(walker, journey.course->facing);

  // The timer is cancelled if the journey ends or the walker leaves.
  place.timers().Set({walker.handle, Timers::Purpose::kEndOfWalk}, journey.until,
                     [&place, &walker, next, exit = ahead ? ahead->exit : nullptr] {
                       const Vec stop = walker.journey->stop;
                       if (exit == nullptr) return next(place, walker, stop, walker.journey->until);
                       place.Halt(walker, stop);
                       PromptToTake(place, walker, *exit);
                     });
}

void StandUp(PlaceContext& place, Entity& creature) {
  if (creature.seat == nullptr) return;
  place.Seat(creature, nullptr);
  EmitVisible(place, {.verb = "stand", .subject = &creature});
}

}  // namespace umwelt
