#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/weight_words.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// Every verb that moves its object does it here. `other` is the event's target.
Answer Relocate(const VerbContext& context, Entity* holder, Entity* other, bool worn = false,
                std::optional<Vec> spot = std::nullopt) {
  Entity& thing = *context.object;
  if (auto refusal = CheckMove(context, context.object, holder)) return *refusal;
  BeginRespawn(context.place, thing.id);
  context.place.Move(thing, holder);
  if (spot) context.place.Halt(thing, *spot);
  EmitVisible(context.place, {.verb = context.command.verb->name,
                              .subject = &context.actor,
                              .object = &thing,
                              .target = other,
                              .rapport = RapportOf(context.command),
                              .handled = true});
  // After the event, since the garment may make its wearer invisible.
  if (worn) context.place.SetWorn(thing);
  return {};
}

// The cells that nobody could stand on if the thing were at that spot.
CellBox CellsClosedBy(const PlaceContext& place, const Entity& thing, Vec spot) {
  if (place.ground() == nullptr) return {};
  const std::optional<Blocker> blocker = BlockerAt(place.world(), *place.ground(), thing, spot);
  if (!blocker || place.world().content().terrains(blocker->terrain).speed() > 0) return {};
  return blocker->box;
}

bool StandsIn(const PlaceContext& place, const Entity& entity, CellBox box) {
  if (!NeedsFooting(entity)) return false;
  const double width = 2 * FootingOf(place, entity).overhang();
  const CellBox body = place.ground()->CellsUnder(place.SpotOf(entity), {width, width});
  return body.first.column <= box.last.column && box.first.column <= body.last.column &&
         body.first.row <= box.last.row && box.first.row <= body.last.row;
}

// Where the thing would push nobody aside, since being pushed is quicker than running. `cells` are
// those that it would close at the actor's feet.
std::optional<Vec> FreeSpotBeside(PlaceContext& place, const Entity& actor, const Entity& thing,
                                  CellBox cells) {
  const Ground& ground = *place.ground();
  const Vec here = place.SpotOf(actor);
  const double radius = Distance(ground.CentreOf(cells.first), ground.CentreOf(cells.last)) / 2;
  const double most = (2 * ground.cell_size()) + radius + FootingOf(place, actor).overhang();
  const auto near =
      place.lasting().Near(here, most + radius + (Footing::kMaxSpan * ground.cell_size()));
  return Footing(ground).Nearest(here, [&](Vec spot) {
    if (Distance(here, spot) >= most || !IsLineWalkable(place, here, spot)) return false;
    const CellBox closed = CellsClosedBy(place, thing, spot);
    return std::ranges::none_of(near,
                                [&](const Entity* each) { return StandsIn(place, *each, closed); });
  });
}

}  // namespace

VerbResult Take(const VerbContext& context) {
  if (context.object->holder == &context.actor) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You already have {}.", context.object);
  }
  const bool fluid = bulk::IsFluid(context.object->kind->bulk());
  if ((!context.object->kind->portable() && !fluid) || context.object->exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot pick up {}.", context.object);
  }
  Answer answer = Relocate(context, &context.actor, context.object->holder);
  if (answer.outcome != v1::OUTCOME_OK) return answer;
  const std::string weight =
      bulk::DescribeWeight(context.object->body.size(), context.actor.kind->bulk(),
                           context.place.world().settings().heavy());
  if (!weight.empty()) {
    const std::string_view subject =
        context.command.objects.size() == 1 ? "it" : context.object.phrase;
    answer.message = Capitalize(fmt::format("{} is {}.", subject, weight));
  }
  return answer;
}

// Of several things that feel alike, only one is reported.
Answer FeelTaken(const CommandIntent& intent, const EntityContext& self) {
  SenseResults results;
  std::set<std::string> reported;
  std::set<Handle> wanted;
  // What was taken from a stack has another handle by now.
  std::set<const v1::Kind*> stacked;
  for (const ThingPtr& object : intent.objects) {
    wanted.insert(object->handle);
    if (object->count > 0) stacked.insert(object->kind);
  }
  for (const ThingPtr& thing : self.scene().HeldBy(self.scene().self->handle)) {
    for (const Impression& impression : thing->impressions) {
      if (!(wanted.contains(thing->handle) || stacked.contains(thing->kind)) ||
          impression.medium->key() != kTouch || impression.what.empty())
        continue;
      if (reported.insert(impression.what).second)
        results.sensations.push_back({thing, impression});
    }
  }
  if (!results.sensations.empty()) self.Tell(results);
  return {};
}

VerbResult Drop(const VerbContext& context) {
  if (!context.object->IsWithin(context.actor)) return NotCarried(context.object);
  PlaceContext& place = context.place;
  const CellBox cells = CellsClosedBy(place, *context.object, place.SpotOf(context.actor));
  if (cells.empty()) return Relocate(context, nullptr, nullptr);
  const std::optional<Vec> spot = FreeSpotBeside(place, context.actor, *context.object, cells);
  if (!spot)
    return Refuse(v1::OUTCOME_NO_ROOM, "There is no room to put {} down here.", context.object);
  return Relocate(context, nullptr, nullptr, false, spot);
}

VerbResult Give(const VerbContext& context) {
  if (!context.object->IsWithin(context.actor)) return NotCarried(context.object);
  if (context.target.entity == &context.actor) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You already have {}.", context.object);
  }
  if (!context.target->kind->creature()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} cannot take anything.", context.target);
  }
  return Relocate(context, context.target.entity, context.target.entity);
}

VerbResult Put(const VerbContext& context) {
  if (bulk::IsFluid(context.object->kind->bulk())) return Pour(context);
  if (!context.object->IsWithin(context.actor)) return NotCarried(context.object);
  if (!context.target->kind->container()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot put anything in {}.", context.target);
  }

  if (context.object->holder == context.target.entity) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "{} is already in {}.", context.object, context.target);
  }
  return Relocate(context, context.target.entity, context.target.entity);
}

VerbResult Wear(const VerbContext& context) {
  if (!context.object->IsWithin(context.actor)) return NotCarried(context.object);
  if (!context.object->kind->wearable())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot wear {}.", context.object);
  if (context.object->state.holding() == v1::HOLDING_WORN) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are already wearing {}.", context.object);
  }
  return Relocate(context, &context.actor, nullptr, true);
}

VerbResult Remove(const VerbContext& context) {
  if (context.object->holder != &context.actor ||
      context.object->state.holding() != v1::HOLDING_WORN) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are not wearing {}.", context.object);
  }
  return Relocate(context, &context.actor, nullptr);
}

}  // namespace umwelt::verbs
