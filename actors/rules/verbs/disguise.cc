#include "actors/rules/verbs/disguise.h"

#include <optional>
#include <utility>
#include <variant>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {
namespace {

// Whether a refusal depends on a lid, a seat or a fluid that the thing does not seem to have or be.
bool RevealsTrueKind(v1::Outcome outcome, const Entity& entity, const v1::Kind& apparent_kind) {
  const v1::Kind& truth = *entity.kind;
  if (outcome == v1::OUTCOME_CLOSED || outcome == v1::OUTCOME_LOCKED)
    return entity.shut() && apparent_kind.closure() == v1::CLOSURE_UNSPECIFIED;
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

// Points the operand at a temporary entity of that kind, which has the same holder but is not in
// the Place's tree.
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

VerbResult HideTrueKind(const VerbContext& context, VerbResult result) {
  const auto* answer = std::get_if<Answer>(&result);
  // A script's refusal reveals whatever the builder chooses.
  if (answer == nullptr || answer->outcome == v1::OUTCOME_OK ||
      answer->outcome == v1::OUTCOME_REFUSED || answer->outcome == v1::OUTCOME_SCRIPT_FAILED) {
    return result;
  }
  const v1::Kind* object = DisguiseOf(context, context.object);
  const v1::Kind* target = DisguiseOf(context, context.target);
  const auto refuses = [&](const v1::Kind* kind, Verb::KindTest Verb::* test) {
    if (kind == nullptr) return false;
    const Verb::KindTest accepts = context.command.verb->*test;
    return accepts != nullptr && !accepts(*kind, context);
  };
  if (refuses(object, &Verb::accepts_object) || refuses(target, &Verb::accepts_target)) {
    VerbContext as_it_seems = context;
    std::optional<Entity> real_object;
    std::optional<Entity> real_target;
    Substitute(object, as_it_seems.object, real_object);
    Substitute(target, as_it_seems.target, real_target);
    return context.command.verb->place_rule(as_it_seems);
  }
  for (const auto& [apparent, operand] :
       {std::pair(object, context.object), {target, context.target}}) {
    if (apparent != nullptr && RevealsTrueKind(answer->outcome, *operand, *apparent))
      return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot do that with {}.", operand);
  }
  return result;
}

}  // namespace umwelt
