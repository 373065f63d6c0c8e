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

// The end follows from what is stored, so it need not be committed.
void Expire(Site& site, Entity& entity) {
  if (const int64_t rots = RotsAtMs(entity); rots != 0 && TimeOf(rots) <= site.now)
    return Rot(site, entity);
  if (const auto until = BurnsUntil(entity); until && *until <= site.now) {
    Show(site, {.verb = "burn-out", .subject = &entity});
    PutOut(entity, site.now);
  }
  EraseIf(*entity.state.mutable_influences(), [&](const v1::InfluenceState& influence) {
    return influence.ends_ms() != 0 && TimeOf(influence.ends_ms()) <= site.now;
  });
  site.Alter(entity, Durability::kSoft);
  AwaitExpiry(site, entity);
}

}  // namespace

void SetAlight(Site& site, Entity& lamp, bool alight) {
  if (alight) {
    lamp.state.mutable_flame()->set_lit_ms(MillisOf(site.now));
  } else {
    PutOut(lamp, site.now);
  }
  site.Alter(lamp, Durability::kHard);
  AwaitExpiry(site, lamp);
}

void LayInfluence(Site& site, Entity& entity, const std::string& influence, Millis span) {
  EraseIf(*entity.state.mutable_influences(),
          [&](const v1::InfluenceState& laid) { return laid.key() == influence; });
  if (span >= Millis(0)) {
    v1::InfluenceState& laid = *entity.state.add_influences();
    laid.set_key(influence);
    if (span > Millis(0)) laid.set_ends_ms(MillisOf(site.now + span));
  }
  site.Alter(entity, Durability::kHard);
  AwaitExpiry(site, entity);
}

void AwaitExpiry(Site& site, const Entity& entity) {
  const Timers::Key key{entity.handle, Timers::Purpose::kExpiry};
  const std::optional<Time> when = NextExpiry(entity);
  if (!when) return site.timers.Cancel(key);
  site.timers.Set(key, *when, [&site, handle = entity.handle] {
    if (Entity* found = site.contents.Find(handle)) Expire(site, *found);
  });
}

}  // namespace umwelt
