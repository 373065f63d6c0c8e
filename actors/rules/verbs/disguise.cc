#include "actors/rules/verbs/disguise.h"

#include <optional>
#include <utility>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/place/context/place_context.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt {
namespace {

bool HasLid(const v1::Kind& kind) { return kind.closure() != v1::CLOSURE_UNSPECIFIED; }
bool IsOrHoldsFluid(const v1::Kind& kind) { return kind.container() || bulk::IsFluid(kind.bulk()); }
bool CanBeMoved(const v1::Kind& kind) { return kind.portable() || bulk::IsFluid(kind.bulk()); }

// These two are true only if the rule refuses every such thing, whatever else holds.
bool IsUnfitObject(const VerbContext& context, const v1::Kind& kind) {
  const auto rule = context.command.verb->place_rule;
  if (rule == verbs::OpenOrClose)
    return !HasLid(kind) ||
           (context.command.verb->name.ends_with("lock") && kind.lock_key().empty());
  if (rule == verbs::Take) return !CanBeMoved(kind);
  if (rule == verbs::Push)
    return !CanBeMoved(kind) && (!context.target || context.target->exit != nullptr);
  if (rule == verbs::Wear) return !kind.wearable();
  if (rule == verbs::Eat) return !kind.edible();
  if (rule == verbs::Pour || rule == verbs::Drink) return !IsOrHoldsFluid(kind);
  if (rule == verbs::Fill) return !kind.container();
  if (rule == verbs::Light || rule == verbs::Extinguish) return !kind.lamp().flame();
  if (rule == verbs::Use) return !kind.has_use();
  return rule == verbs::Sit && kind.bulk().role() != v1::Bulk::ROLE_SEAT;
}

bool IsUnfitTarget(const VerbContext& context, const v1::Kind& kind) {
  const auto rule = context.command.verb->place_rule;
  if (rule == verbs::Give || rule == verbs::Attack) return !kind.creature();
  if (rule == verbs::Fill) return !IsOrHoldsFluid(kind);
  const bool into = rule == verbs::Put || rule == verbs::Pour ||
                    (rule == verbs::Push && context.target->exit == nullptr);
  return into && !IsOrHoldsFluid(kind) && !kind.bulk().tight().value();
}

// Whether a refusal rests on a lid, or on a fluid, that the thing does not seem to have or to be.
bool GivesAway(v1::Outcome outcome, const Entity& entity, const v1::Kind& apparent_kind) {
  const v1::Kind& truth = *entity.kind;
  if (outcome == v1::OUTCOME_CLOSED || outcome == v1::OUTCOME_LOCKED)
    return entity.shut() && !HasLid(apparent_kind);
  if (outcome == v1::OUTCOME_OCCUPIED) return truth.bulk().role() != apparent_kind.bulk().role();
  const bool of_fluids = outcome == v1::OUTCOME_NOT_TIGHT || outcome == v1::OUTCOME_WOULD_MIX ||
                         outcome == v1::OUTCOME_NOT_ENOUGH;
  return of_fluids && (truth.container() != apparent_kind.container() ||
                       bulk::IsFluid(truth.bulk()) != bulk::IsFluid(apparent_kind.bulk()));
}

// Null unless the operand is under an illusion. The actor knows what it is itself.
const v1::Kind* DisguiseOf(const VerbContext& context, const NamedEntity& operand) {
  if (!operand || operand.entity == &context.actor) return nullptr;
  const v1::Kind& apparent_kind = ApparentKindOf(context, *operand);
  return &apparent_kind == operand->kind ? nullptr : &apparent_kind;
}

// Points the operand at a real thing of that kind, which lies where it does but is no part of the
// Place.
void Substitute(const v1::Kind* kind, NamedEntity& operand, std::optional<Entity>& substitute) {
  if (kind == nullptr) return;
  Entity& real = substitute.emplace();
  real.kind = kind;
  real.holder = operand->holder;
  real.exit = operand->exit;
  real.state.set_closure(kind->closure());
  real.state.set_holding(operand->state.holding());
  real.body = bulk::Body(kind->bulk());
  operand.entity = &real;
}

}  // namespace

const v1::Kind& ApparentKindOf(const VerbContext& context, Entity& entity) {
  return *context.place.lasting().StateOf(entity)->apparent_kind;
}

VerbResult HideTrueKind(const VerbContext& context, VerbResult verdict) {
  const auto* answer = std::get_if<Answer>(&verdict);
  // A script's refusal is the builder's own, and tells what the builder likes.
  if (answer == nullptr || answer->outcome == v1::OUTCOME_OK ||
      answer->outcome == v1::OUTCOME_REFUSED || answer->outcome == v1::OUTCOME_SCRIPT_FAILED) {
    return verdict;
  }
  const v1::Kind* object = DisguiseOf(context, context.object);
  const v1::Kind* target = DisguiseOf(context, context.target);
  if ((object != nullptr && IsUnfitObject(context, *object)) ||
      (target != nullptr && IsUnfitTarget(context, *target))) {
    VerbContext as_it_seems = context;
    std::optional<Entity> real_object;
    std::optional<Entity> real_target;
    Substitute(object, as_it_seems.object, real_object);
    Substitute(target, as_it_seems.target, real_target);
    return context.command.verb->place_rule(as_it_seems);
  }
  for (const auto& [seeming, operand] :
       {std::pair(object, context.object), {target, context.target}}) {
    if (seeming != nullptr && GivesAway(answer->outcome, *operand, *seeming))
      return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot do that with {}.", operand);
  }
  return verdict;
}

}  // namespace umwelt
