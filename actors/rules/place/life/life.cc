#include "actors/rules/place/life/life.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/context/speech.h"

namespace umwelt {
namespace {

constexpr Millis kLitterLasts = std::chrono::minutes(30);

bool IsRooted(const v1::Kind& kind) { return kind.speed() <= 0; }

bool HasRoomFor(Site& site, const v1::Kind& kind) {
  size_t alike = 0;
  size_t creatures = 0;
  for (const auto& [visit, entity] : site.contents.all()) {
    alike += entity.kind == &kind ? 1 : 0;
    creatures += entity.kind->creature() ? 1 : 0;
  }
  const double ground = double{site.place.extent().x()} * site.place.extent().y();
  const bool crowded = site.place.max_occupants() > 0 && creatures >= site.place.max_occupants();
  return !crowded && static_cast<double>(alike + 1) * kind.life().room() <= ground &&
         !bulk::CheckFit(bulk::Body(kind.bulk()).size(), nullptr, site.contents.BodyOf(nullptr));
}

void LeaveBelongings(Site& site, Entity& holder) {
  for (Entity* held : std::vector(holder.contents.begin(), holder.contents.end())) {
    if (held->body.size().fluid == nullptr) site.Move(*held, nullptr);
  }
}

bool HasKind(const google::protobuf::RepeatedPtrField<v1::Placement>& placements,
             const v1::Kind& kind) {
  return std::ranges::any_of(placements, [&](const v1::Placement& each) {
    return each.kind() == kind.key() || HasKind(each.contents(), kind);
  });
}

// The dead will come back with new ones of these, so the old must not pile up for ever.
void MarkLitter(Site& site, Entity& dead,
                const google::protobuf::RepeatedPtrField<v1::Placement>& renewed) {
  for (Entity* held : TreeOf(dead)) {
    if (held == &dead || held->state.rots_ms() != 0 || !HasKind(renewed, *held->kind)) continue;
    held->state.set_rots_ms(MillisOf(site.now + kLitterLasts));
    site.ledger.Touch(held->id, Durability::kHard);
    AwaitExpiry(site, *held);
  }
}

void LeaveCarcass(Site& site, const Entity& victim) {
  const std::string& kind = victim.kind->life().carcass();
  if (kind.empty()) return;
  Entity& carcass = CreateFilled(site, site.world.kind(kind), nullptr);
  carcass.state.set_immaturity(victim.state.immaturity());
  site.SetMotion(carcass, Motion::Resting(victim.motion().At(site.now)));
  site.Awaken(carcass);
  site.Join(carcass);
}

// A message could be lost, and the creature would never respawn. Its row cannot be.
void SendHome(Site& site, Entity& dead, const v1::Place* origin) {
  if (origin == nullptr || origin == &site.place) {
    Vacate(site, dead.id);
    site.Destroy(dead);
  } else {
    dead.state.set_dead(true);
    site.Export(dead, *origin);
  }
}

}  // namespace

Entity* Bear(Site& site, const v1::Kind& kind, std::optional<Vec> spot) {
  if (!HasRoomFor(site, kind)) return nullptr;
  Entity& young = site.Create(kind, nullptr);
  young.state.set_immaturity(1 - kGrowthStep);
  if (spot) site.SetMotion(young, Motion::Resting(*spot));
  ++site.effects.births;
  Show(site, {.verb = IsRooted(kind) ? "sprout" : "birth", .subject = &young});
  site.Awaken(young);
  site.Join(young);
  return &young;
}

void Sow(Site& site, const v1::Kind& kind) {
  const auto& exits = site.place.exits();
  if (Bear(site, kind, std::nullopt) != nullptr || exits.empty()) return;
  const v1::Exit& exit = exits[static_cast<int>(site.random.Below(exits.size()))];
  const v1::Place& beyond = site.world.place(exit.to());
  if (IsShut(site, exit) || !beyond.outdoors() || beyond.players_only() ||
      beyond.region() != site.place.region()) {
    return;
  }
  v1::PlaceMessage message;
  message.set_seed(kind.key());
  site.Send(PlaceId(exit.to()), std::move(message));
}

void ReceiveSeed(Site& site, const std::string& kind) {
  Bear(site, site.world.kind(kind), std::nullopt);
}

void Resize(Site& site, Entity& creature, double change) {
  const double immaturity = std::clamp(creature.state.immaturity() - change, 0.0, 1.0);
  creature.state.set_immaturity(static_cast<float>(immaturity));
  site.Alter(creature, Durability::kSoft);
}

const v1::Place* Die(Site& site, Entity& victim) {
  CutShort(site, victim);
  Show(site, {.verb = IsRooted(*victim.kind) ? "wither" : "die", .subject = &victim});
  ++site.effects.deaths;
  if (victim.seat != nullptr) site.contents.Seat(victim, nullptr);
  LeaveCarcass(site, victim);
  if (!victim.player()) {
    const v1::Place* origin = site.world.FindPlace(EntityId{victim.state.origin()});
    for (const v1::Placement& placement :
         (origin != nullptr ? *origin : v1::Place::default_instance()).population()) {
      if (placement.kind() == victim.kind->key()) MarkLitter(site, victim, placement.contents());
    }
    LeaveBelongings(site, victim);
    SendHome(site, victim, origin);
    return nullptr;
  }
  // The builder may have made its kind unplayable since.
  const v1::Playable* own = site.world.FindPlayable(victim.kind->key());
  const v1::Playable& playable = own != nullptr ? *own : site.world.content().playable(0);
  const v1::Afterlife& afterlife = playable.death();
  if (afterlife.kit()) MarkLitter(site, victim, playable.kit());
  if (!afterlife.keeps()) LeaveBelongings(site, victim);
  victim.state.mutable_character()->set_newborn(afterlife.kit());
  victim.state.mutable_character()->set_died_ms(MillisOf(site.now));
  site.ledger.Touch(victim.id, Durability::kHard);
  return &site.world.place(afterlife.wakes().empty() ? playable.start() : afterlife.wakes());
}

void Banish(Site& site, Entity& creature) {
  CutShort(site, creature);
  Show(site, {.verb = "vanish", .subject = &creature});
  if (creature.seat != nullptr) site.contents.Seat(creature, nullptr);
  for (Entity* held : std::vector(creature.contents.begin(), creature.contents.end())) {
    Vacate(site, held->id);
    site.Destroy(*held);
  }
  SendHome(site, creature, site.world.FindPlace(EntityId{creature.state.origin()}));
}

void Bury(Site& site, EntityId dead) {
  Vacate(site, dead);
  site.ledger.Delete(dead);
}

void Rot(Site& site, Entity& thing) {
  Show(site, {.verb = "rot", .subject = &thing});
  LeaveBelongings(site, thing);
  Vacate(site, thing.id);
  site.Destroy(thing);
}

}  // namespace umwelt
