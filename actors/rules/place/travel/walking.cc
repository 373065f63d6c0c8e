#include "actors/rules/place/travel/walking.h"

#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

// On a long walk, everybody's senses take in the new distances this often.
constexpr Millis kStride = std::chrono::seconds(3);

void KeepUpWith(Site& site, Handle walker, Time end) {
  if (site.now + kStride >= end) return;
  site.timers.Set({walker, Timers::Purpose::kStride}, site.now + kStride, [&site, walker, end] {
    Entity* entity = site.contents.Find(walker);
    if (entity == nullptr || entity->motion().end != end) return;
    site.scenery.Moved(*entity);
    KeepUpWith(site, walker, end);
  });
}

// Brings the walker to rest, so that everybody's senses take in the new distances.
void EndWalk(Site& site, Entity& walker, Vec spot, Handle goal) {
  site.SetMotion(walker, Motion::Resting(spot));
  Entity* reached = site.contents.Find(goal);
  if (reached != nullptr && Distance(reached->motion().At(site.now), spot) <= 2 * kArmsLength) {
    Feel(site, {.verb = "reach", .subject = &walker, .object = reached});
  }
}

void AwaitEndOfWalk(Site& site, Handle walker, Time end, Handle goal) {
  site.timers.Set({walker, Timers::Purpose::kEndOfWalk}, end, [&site, walker, end, goal] {
    Entity* entity = site.contents.Find(walker);
    if (entity == nullptr || entity->motion().end != end) return;
    EndWalk(site, *entity, entity->motion().to, goal);
  });
}

}  // namespace

void FollowWalk(Site& site, const Entity& walker, Handle goal) {
  KeepUpWith(site, walker.handle, walker.motion().end);
  AwaitEndOfWalk(site, walker.handle, walker.motion().end, goal);
}

void Grope(Site& site, Entity& walker, const Motion& walk, Handle door) {
  site.SetMotion(walker, Motion::Resting(walk.from));
  site.timers.Set({walker.handle, Timers::Purpose::kEndOfWalk}, walk.end,
                  [&site, handle = walker.handle, start = walker.motion(), spot = walk.to, door] {
                    Entity* entity = site.contents.Find(handle);
                    if (entity != nullptr && entity->motion() == start && entity->seat == nullptr)
                      EndWalk(site, *entity, spot, door);
                  });
}

}  // namespace umwelt
