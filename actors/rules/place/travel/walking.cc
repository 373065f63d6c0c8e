#include "actors/rules/place/travel/walking.h"

#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

void EndWalk(PlaceContext& place, Entity& walker, Vec spot, Handle goal) {
  place.SetMotion(walker, Motion::Resting(spot));
  Entity* reached = place.contents().Find(goal);
  if (reached != nullptr && Distance(reached->motion().At(place.now()), spot) <= 2 * kArmsLength) {
    EmitFelt(place, {.verb = "reach", .subject = &walker, .object = reached});
  }
}

void ScheduleEndOfWalk(PlaceContext& place, Handle walker, Time end, Handle goal) {
  place.timers().Set({walker, Timers::Purpose::kEndOfWalk}, end, [&place, walker, end, goal] {
    Entity* entity = place.contents().Find(walker);
    if (entity == nullptr || entity->motion().end != end) return;
    EndWalk(place, *entity, entity->motion().to, goal);
  });
}

}  // namespace

void FollowWalk(PlaceContext& place, const Entity& walker, Handle goal) {
  ScheduleEndOfWalk(place, walker.handle, walker.motion().end, goal);
}

void WalkUnsighted(PlaceContext& place, Entity& walker, const Motion& walk, Handle door) {
  place.SetMotion(walker, Motion::Resting(walk.from));
  place.timers().Set(
      {walker.handle, Timers::Purpose::kEndOfWalk}, walk.end,
      [&place, handle = walker.handle, start = walker.motion(), spot = walk.to, door] {
        Entity* entity = place.contents().Find(handle);
        if (entity != nullptr && entity->motion() == start && entity->seat == nullptr)
          EndWalk(place, *entity, spot, door);
      });
}

}  // namespace umwelt
