#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/units.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

using bulk::Millilitres;

// Of the drinker's volume.
constexpr double kStomachShare = 0.02;

// The fluid that an operand is or holds, and how much of it the command asks for.
struct FluidPortion {
  Entity* fluid = nullptr;
  std::string phrase;
  // Zero if the command does not say.
  Millilitres amount = 0;
  std::optional<Answer> refusal;

  NamedEntity named() const { return {fluid, phrase}; }
};

FluidPortion FindPortion(const VerbContext& context, const NamedEntity& source) {
  const std::string_view verb = context.command.verb->name == "drink" ? "drink" : "pour";
  FluidPortion portion{source.entity, std::string(source.phrase)};
  if (source->kind->container()) {
    if (source->shut()) return {.refusal = Refuse(v1::OUTCOME_CLOSED, "{} is closed.", source)};
    portion = {FluidIn(*source), fmt::format("what is in {}", source)};
    if (portion.fluid == nullptr) {
      return {.refusal =
                  Refuse(v1::OUTCOME_NOT_ENOUGH, "There is nothing to {} in {}.", verb, source)};
    }
  } else if (!bulk::IsFluid(source->kind->bulk())) {
    return {.refusal = Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot {} {}.", verb, source)};
  }
  if (context.command.words.empty()) return portion;

  // Rounded down to whole millilitres, forgiving the error in a decimal. But a vessel that was
  // filled with a cup of something is emptied by asking for a cup.
  constexpr double kTolerance = 1e-6;
  const double exact = *ParseVolume(context.command.words) * bulk::kMillilitresPerM3;
  const bool whole =
      exact >= 1 && std::round(exact) == static_cast<double>(portion.fluid->body.amount());
  const double wanted = whole ? std::round(exact) : std::floor(exact + kTolerance);
  if (wanted < 1) {
    portion.refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, "That is too little to {}.", verb);
  } else if (wanted > static_cast<double>(portion.fluid->body.amount())) {
    portion.refusal = Refuse(v1::OUTCOME_NOT_ENOUGH, "There is not that much {} {}.",
                             source->kind->container() ? "in" : "of", source);
  } else {
    portion.amount = static_cast<Millilitres>(wanted);
  }
  return portion;
}

// Moves the amount that was asked for, or else as much as fits.
Answer TransferFluid(const VerbContext& context, const NamedEntity& source,
                     const NamedEntity& vessel) {
  const FluidPortion portion = FindPortion(context, source);
  if (portion.refusal) return *portion.refusal;
  Entity& fluid = *portion.fluid;
  Entity* into = vessel && bulk::IsFluid(vessel->kind->bulk()) ? vessel->holder : vessel.entity;
  if (into == fluid.holder) return Refuse(v1::OUTCOME_ALREADY_SO, "It is there already.");

  const bulk::Body& body = context.place.contents().BodyOf(into);
  const Millilitres amount =
      portion.amount > 0
          ? portion.amount
          : std::max<Millilitres>(1, bulk::MostThatFits(fluid.body, fluid.body.amount(), body));
  const auto failure =
      bulk::CheckFit(bulk::SizeOfFluid(fluid.kind->bulk(), amount), fluid.body.holder(), body);
  if (failure) {
    const bool measured =
        failure->limit == bulk::Limit::kCapacity || failure->limit == bulk::Limit::kWeight;
    const std::string_view how_much = portion.amount > 0 ? "that much" : "any more";
    return RefuseFitFailure(context, measured ? NamedEntity{&fluid, how_much} : portion.named(),
                            *failure);
  }

  const bool filling = context.command.verb->name == "fill";
  EmitVisible(context.place, {.verb = filling ? "fill" : "pour",
                              .subject = &context.actor,
                              .object = filling ? into : &fluid,
                              .target = filling ? fluid.holder : into});
  AddFluid(context.place, *fluid.kind, amount, *into);
  DrawFluid(context.place, fluid, amount);
  return {};
}

}  // namespace

VerbResult Eat(const VerbContext& context) {
  if (!context.object->kind->edible() || context.object->exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot eat {}.", context.object);
  }
  if (context.object->shut()) return Refuse(v1::OUTCOME_CLOSED, "Open {} first.", context.object);
  if (auto refusal = CheckRemoval(context, context.object)) return *refusal;
  // Any fluid in the food is consumed too. Other contents go to the food's holder.
  if (Entity* filling = FluidIn(*context.object))
    DrawFluid(context.place, *filling, filling->body.amount());
  while (!context.object->contents.empty())
    context.place.Move(*context.object->contents.front(), context.object->holder);
  EmitVerb(context, context.object.entity);
  context.actor.nutrition.Add(
      {.eaten_kg = FoodIn(*context.object->kind) * static_cast<double>(context.object->count()),
       .ripeness = 1.0 - context.object->state.immaturity()});
  BeginRespawn(context.place, context.object->id);
  context.place.Destroy(*context.object);
  return Answer{};
}

VerbResult Pour(const VerbContext& context) {
  return TransferFluid(context, context.object, context.target);
}

VerbResult Fill(const VerbContext& context) {
  if (!context.object->kind->container())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot fill {}.", context.object);
  return TransferFluid(context, context.target, context.object);
}

VerbResult Drink(const VerbContext& context) {
  const FluidPortion portion = FindPortion(context, context.object);
  if (portion.refusal) return *portion.refusal;
  Entity& fluid = *portion.fluid;
  if (fluid.kind->bulk().phase() != v1::PHASE_LIQUID) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot drink {}.", portion.phrase);
  }
  const Millilitres usual = bulk::AmountOf(context.place.world().settings().draught());
  if (portion.amount >
      std::max(usual, bulk::AmountOf(context.actor.body.size().m3() * kStomachShare))) {
    return Refuse(v1::OUTCOME_TOO_BULKY, "You cannot drink that much at once.");
  }
  EmitVerb(context, &fluid, fluid.holder);
  DrawFluid(context.place, fluid,
            portion.amount > 0 ? portion.amount : std::min(usual, fluid.body.amount()));
  return Answer{};
}

}  // namespace umwelt::verbs
