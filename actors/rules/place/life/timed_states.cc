#include "actors/rules/place/life/timed_states.h"

#include <optional>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/life/life.h"

namespace umwelt {
namespace {

std::optional<Time> BurnsUntil(const Entity& entity) {
  const v1::Flame& flame = entity.state.flame();
  const int64_t burns_ms = entity.kind->lamp().burns_ms();
  if (flame.lit_ms() == 0 || burns_ms == 0) return std::nullopt;
  return TimeOf(flame.lit_ms() + burns_ms - flame.burnt_ms());
}

// Zero for never. The builder may have made its kind a seat or a creature since.
int64_t RotsAtMs(const Entity& entity) {
  const bool perishable = !entity.kind->creature() && entity.body.role() != v1::Bulk::ROLE_SEAT;
  return perishable ? entity.state.rots_ms() : 0;
}

std::optional<Time> NextExpiry(const Entity& entity) {
  std::optional<Time> next = BurnsUntil(entity);
  const auto consider = [&](int64_t ends_ms) {
    if (ends_ms != 0 && (!next || TimeOf(ends_ms) < *next)) next = TimeOf(ends_ms);
  };
  for (const v1::InfluenceState& influence : entity.state.influences())
    consider(influence.ends_ms());
  consider(RotsAtMs(entity));
  return next;
}

void PutOut(Entity& lamp, Time now) {
  v1::Flame& flame = *lamp.state.mutable_flame();
  flame.set_burnt_ms(flame.burnt_ms() + MillisOf(now) - flame.lit_ms());
  flame.clear_lit_ms();
}

// An expiry can be recomputed from the stored row, so it is only a soft change.
void Expire(PlaceContext& place, Entity& entity) {
  if (const int64_t rots = RotsAtMs(entity); rots != 0 && TimeOf(rots) <= place.now())
    return Rot(place, entity);
  if (const auto until = BurnsUntil(entity); until && *until <= place.now()) {
    EmitVisible(place, {.verb = "burn-out", .subject = &entity});
    PutOut(entity, place.now());
  }
  EraseIf(*entity.state.mutable_influences(), [&](const v1::InfluenceState& influence) {
    return influence.ends_ms() != 0 && TimeOf(influence.ends_ms()) <= place.now();
  });
  place.MarkChanged(entity, Durability::kSoft);
  ScheduleExpiry(place, entity);
}

}  // namespace

void SetAlight(PlaceContext& place, Entity& lamp, bool alight) {
  if (alight) {
    lamp.state.mutable_flame()->set_lit_ms(MillisOf(place.now()));
  } else {
    PutOut(lamp, place.now());
  }
  place.MarkChanged(lamp, Durability::kHard);
  ScheduleExpiry(place, lamp);
}

void ApplyInfluence(PlaceContext& place, Entity& entity, const std::string& influence,
                    Millis span) {
  EraseIf(*entity.state.mutable_influences(),
          [&](const v1::InfluenceState& applied) { return applied.key() == influence; });
  if (span >= Millis(0)) {
    v1::InfluenceState& applied = *entity.state.add_influences();
    applied.set_key(influence);
    if (span > Millis(0)) applied.set_ends_ms(MillisOf(place.now() + span));
  }
  place.MarkChanged(entity, Durability::kHard);
  ScheduleExpiry(place, entity);
}

void ScheduleExpiry(PlaceContext& place, const Entity& entity) {
  const Timers::Key key{entity.handle, Timers::Purpose::kExpiry};
  const std::optional<Time> when = NextExpiry(entity);
  if (!when) return place.timers().Cancel(key);
  place.timers().Set(key, *when, [&place, handle = entity.handle] {
    if (Entity* found = place.contents().Find(handle)) Expire(place, *found);
  });
}

}  // namespace umwelt
