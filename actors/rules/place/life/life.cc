#include "actors/rules/place/life/life.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/core/causes_of_death.h"
#include "actors/rules/core/population_limit.h"
#include "actors/rules/ground/nearby.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/chronicle.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/heredity.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/life/timed_states.h"

namespace umwelt {
namespace {

constexpr Millis kLitterLifetime = std::chrono::minutes(30);

bool IsRooted(const v1::Kind& kind) { return kind.speed() <= 0; }

bool HasRoomFor(PlaceContext& place, const v1::Kind& kind) {
  const size_t alike = place.contents().CountOf(kind);
  const size_t creatures = place.contents().creatures();
  const PlotBounds plot = BoundsOf(place.definition());
  const double ground = (plot.high.x - plot.low.x) * (plot.high.y - plot.low.y);
  const bool crowded =
      creatures >= size_t{kMaxCreaturesInPlace} ||
      (place.definition().max_occupants() > 0 && creatures >= place.definition().max_occupants());
  return !crowded && static_cast<double>(alike + 1) * kind.life().room() <= ground &&
         !bulk::CheckFit(bulk::Body(kind.bulk()).size(), nullptr, place.contents().BodyOf(nullptr));
}

void DropContents(PlaceContext& place, Entity& holder) {
  for (Entity* held : std::vector(holder.contents.begin(), holder.contents.end())) {
    if (held->body.size().fluid == nullptr) place.Move(*held, nullptr);
  }
}

bool HasKind(const google::protobuf::RepeatedPtrField<v1::Placement>& placements,
             const v1::Kind& kind) {
  return std::ranges::any_of(placements, [&](const v1::Placement& each) {
    return each.kind() == kind.key() || HasKind(each.contents(), kind);
  });
}

// Dead creatures respawn with new copies of these things, so the old ones must rot, or they would
// pile up.
void MarkLitter(PlaceContext& place, Entity& dead,
                const google::protobuf::RepeatedPtrField<v1::Placement>& renewed) {
  for (Entity* held : TreeOf(dead)) {
    if (held == &dead || held->state.rots_ms() != 0 || !HasKind(renewed, *held->kind)) continue;
    held->state.set_rots_ms(MillisOf(place.now() + kLitterLifetime));
    place.MarkDirty(held->id, Durability::kHard);
    ScheduleExpiry(place, *held);
  }
}

void LeaveCarcass(PlaceContext& place, const Entity& victim) {
  const std::string& kind = victim.kind->life().carcass();
  if (kind.empty()) return;
  Entity& carcass = CreateFilled(place, place.world().kind(kind), nullptr, place.SpotOf(victim));
  carcass.state.set_immaturity(victim.state.immaturity());
  place.Activate(carcass);
}

// In the chronicle, a plant's birth or death is the first thing to be forgotten.
double WeightInChronicle(const v1::Kind& kind, double if_it_moves) {
  constexpr double kPlantWeight = 0.01;
  return IsRooted(kind) ? kPlantWeight : if_it_moves;
}

void RecordBirth(PlaceContext& place, const Entity& young, std::span<const Entity* const> parents) {
  constexpr double kBirthWeight = 0.05;
  v1::ChronicleEntry entry = EntryAbout(young, v1::ChronicleEntry::TYPE_BIRTH);
  entry.set_weight(WeightInChronicle(*young.kind, kBirthWeight));
  std::string text = IsRooted(*young.kind) ? "sprang up" : "was born";
  for (const Entity* parent : parents)
    text += fmt::format(" {} {}", parent == parents.front() ? "of" : "and", Raw(parent->id));
  for (const v1::Property& trait : young.state.traits())
    text += fmt::format(", {} x {:.2f}", trait.name(), trait.number());
  entry.set_text(std::move(text));
  if (!parents.empty()) entry.set_other(Raw(parents.front()->id));
  Record(place, std::move(entry));
}

void RecordDeath(PlaceContext& place, const Entity& victim, std::string_view cause) {
  constexpr double kDeathWeight = 0.3;
  v1::ChronicleEntry entry = EntryAbout(victim, v1::ChronicleEntry::TYPE_DEATH);
  entry.set_weight(WeightInChronicle(*victim.kind, kDeathWeight));
  const bool violent = cause == kKilled || cause == kScriptedDeath;
  if (const v1::ChronicleEntry* blow = violent ? LastBlowOn(place, victim) : nullptr) {
    entry.set_cause_of_death(std::string(kKilled));
    entry.set_text("was killed by " + blow->subject_name());
    entry.set_other(blow->subject());
    entry.set_other_name(blow->kind());
    entry.add_causes(blow->id());
  } else {
    entry.set_cause_of_death(std::string(cause));
    entry.set_text(cause == kStarvation ? "starved"
                   : cause == kOldAge   ? "died of old age"
                   : cause == kGrazed   ? "was grazed to death"
                                        : "died by a script");
  }
  Record(place, std::move(entry));
}

// The row itself is sent to the Place of origin. A message could be lost, and prevent the respawn.
void ReturnToOrigin(PlaceContext& place, Entity& dead, const v1::Place* origin) {
  if (origin == nullptr || origin == &place.definition()) {
    BeginRespawn(place, dead.id);
    place.Destroy(dead);
  } else {
    dead.state.set_dead(true);
    place.Export(dead, *origin);
  }
}

}  // namespace

Entity* GiveBirth(PlaceContext& place, const v1::Kind& kind, std::optional<Vec> spot,
                  std::span<const Entity* const> parents) {
  if (!HasRoomFor(place, kind)) return nullptr;
  Entity& young = place.Create(kind, nullptr, spot);
  young.state.set_immaturity(1 - kGrowthStep);
  Inherit(young, parents, place.random());
  RecordBirth(place, young, parents);
  place.Count(&Effects::births);
  EmitVisible(place, {.verb = IsRooted(kind) ? "sprout" : "birth", .subject = &young});
  place.Activate(young);
  return &young;
}

void Sow(PlaceContext& place, const Entity& parent) {
  const v1::Kind& kind = *parent.kind;
  std::optional<Vec> spot;
  if (IsLarge(place.definition())) {
    // A tree may block its own cell.
    const Vec beside = NearestWalkableSpot(place, place.SpotOf(parent));
    spot = RandomSpotNear(place.definition(), place.ground(), 0, beside, kNearbyMetres,
                          place.random());
  }
  const auto& exits = place.definition().exits();
  if (GiveBirth(place, kind, spot, std::array{&parent}) != nullptr || exits.empty()) return;
  const v1::Exit& exit = exits[static_cast<int>(place.random().Below(exits.size()))];
  const v1::Place& beyond = place.world().place(exit.to());
  if (IsShut(place, exit) || !beyond.outdoors() || beyond.players_only() ||
      beyond.region() != place.definition().region()) {
    return;
  }
  v1::PlaceMessage message;
  message.set_seed(kind.key());
  place.Send(PlaceId(exit.to()), std::move(message));
}

void ReceiveSeed(PlaceContext& place, const std::string& kind) {
  GiveBirth(place, place.world().kind(kind), std::nullopt);
}

void Resize(PlaceContext& place, Entity& creature, double change) {
  const double immaturity = std::clamp(creature.state.immaturity() - change, 0.0, 1.0);
  creature.state.set_immaturity(static_cast<float>(immaturity));
  place.MarkChanged(creature, Durability::kSoft);
}

const v1::Place* Die(PlaceContext& place, Entity& victim, std::string_view cause) {
  RecordDeath(place, victim, cause);
  CutShort(place, victim);
  EmitVisible(place, {.verb = IsRooted(*victim.kind) ? "wither" : "die", .subject = &victim});
  place.Count(&Effects::deaths);
  if (victim.seat != nullptr) place.SeatSilently(victim, nullptr);
  LeaveCarcass(place, victim);
  if (!victim.player()) {
    const v1::Place* origin = place.world().FindPlace(EntityId{victim.state.origin()});
    if (origin != nullptr && !victim.contents.empty()) {
      for (const v1::Placement& placement : origin->population()) {
        if (placement.kind() == victim.kind->key()) MarkLitter(place, victim, placement.contents());
      }
    }
    DropContents(place, victim);
    ReturnToOrigin(place, victim, origin);
    return nullptr;
  }
  // The builder may have made its kind unplayable since.
  const v1::Playable* own = place.world().FindPlayable(victim.kind->key());
  const v1::Playable& playable = own != nullptr ? *own : place.world().content().playable(0);
  const v1::Afterlife& afterlife = playable.death();
  if (afterlife.kit()) MarkLitter(place, victim, playable.kit());
  if (!afterlife.keeps()) DropContents(place, victim);
  victim.state.mutable_character()->set_newborn(afterlife.kit());
  victim.state.mutable_character()->set_died_ms(MillisOf(place.now()));
  place.MarkDirty(victim.id, Durability::kHard);
  return &place.world().place(afterlife.wakes().empty() ? playable.start() : afterlife.wakes());
}

void Despawn(PlaceContext& place, Entity& creature) {
  CutShort(place, creature);
  EmitVisible(place, {.verb = "vanish", .subject = &creature});
  if (creature.seat != nullptr) place.SeatSilently(creature, nullptr);
  for (Entity* held : std::vector(creature.contents.begin(), creature.contents.end())) {
    BeginRespawn(place, held->id);
    place.Destroy(*held);
  }
  ReturnToOrigin(place, creature, place.world().FindPlace(EntityId{creature.state.origin()}));
}

void DeleteDeadPlacement(PlaceContext& place, EntityId dead) {
  BeginRespawn(place, dead);
  place.DeleteRow(dead);
}

void Rot(PlaceContext& place, Entity& thing) {
  EmitVisible(place, {.verb = "rot", .subject = &thing});
  DropContents(place, thing);
  BeginRespawn(place, thing.id);
  place.Destroy(thing);
}

}  // namespace umwelt
