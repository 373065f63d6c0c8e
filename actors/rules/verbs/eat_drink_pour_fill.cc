#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/units.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

using bulk::Millilitres;

// Of a body's volume.
constexpr double kStomachShare = 0.02;

// The fluid that an operand is or holds, and how much of it the command asks for.
struct Draught {
  Entity* fluid = nullptr;
  std::string phrase;
  // Zero if the command does not say.
  Millilitres amount = 0;
  std::optional<Answer> refusal;

  NamedEntity named() const { return {fluid, phrase}; }
};

Draught FindDraught(const VerbContext& context, const NamedEntity& source) {
  const std::string_view verb = context.command.verb->name == "drink" ? "drink" : "pour";
  Draught draught{source.entity, std::string(source.phrase)};
  if (source->kind->container()) {
    if (source->shut()) return {.refusal = Refuse(v1::OUTCOME_CLOSED, "{} is closed.", source)};
    draught = {FluidIn(*source), fmt::format("what is in {}", source)};
    if (draught.fluid == nullptr) {
      return {.refusal =
                  Refuse(v1::OUTCOME_NOT_ENOUGH, "There is nothing to {} in {}.", verb, source)};
    }
  } else if (!bulk::IsFluid(source->kind->bulk())) {
    return {.refusal = Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot {} {}.", verb, source)};
  }
  if (context.command.words.empty()) return draught;

  // Rounded down to whole millilitres, forgiving the error in a decimal. But a vessel that was
  // filled with a cup of something is emptied by asking for a cup.
  constexpr double kForgiven = 1e-6;
  const double exact = *ParseVolume(context.command.words) * bulk::kMillilitresPerM3;
  const bool whole =
      exact >= 1 && std::round(exact) == static_cast<double>(draught.fluid->body.amount());
  const double wanted = whole ? std::round(exact) : std::floor(exact + kForgiven);
  if (wanted < 1) {
    draught.refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, "That is too little to {}.", verb);
  } else if (wanted > static_cast<double>(draught.fluid->body.amount())) {
    draught.refusal = Refuse(v1::OUTCOME_NOT_ENOUGH, "There is not that much {} {}.",
                             source->kind->container() ? "in" : "of", source);
  } else {
    draught.amount = static_cast<Millilitres>(wanted);
  }
  return draught;
}

// Moves the amount that was asked for, or else as much as fits.
Answer Decant(const VerbContext& context, const NamedEntity& source, const NamedEntity& vessel) {
  const Draught draught = FindDraught(context, source);
  if (draught.refusal) return *draught.refusal;
  Entity& fluid = *draught.fluid;
  Entity* into = vessel && bulk::IsFluid(vessel->kind->bulk()) ? vessel->holder : vessel.entity;
  if (into == fluid.holder) return Refuse(v1::OUTCOME_ALREADY_SO, "It is there already.");

  const bulk::Body& body = context.place.contents().BodyOf(into);
  const Millilitres amount =
      draught.amount > 0
          ? draught.amount
          : std::max<Millilitres>(1, bulk::MostThatFits(fluid.body, fluid.body.amount(), body));
  const auto failure =
      bulk::CheckFit(bulk::SizeOfFluid(fluid.kind->bulk(), amount), fluid.body.holder(), body);
  if (failure) {
    const bool measured =
        failure->limit == bulk::Limit::kCapacity || failure->limit == bulk::Limit::kWeight;
    const std::string_view how_much = draught.amount > 0 ? "that much" : "any more";
    return RefuseFitFailure(context, measured ? NamedEntity{&fluid, how_much} : draught.named(),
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

VerbResult Pour(const VerbContext& context) {
  return Decant(context, context.object, context.target);
}

VerbResult Fill(const VerbContext& context) {
  if (!context.object->kind->container())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot fill {}.", context.object);
  return Decant(context, context.target, context.object);
}

VerbResult Drink(const VerbContext& context) {
  const Draught draught = FindDraught(context, context.object);
  if (draught.refusal) return *draught.refusal;
  Entity& fluid = *draught.fluid;
  if (fluid.kind->bulk().phase() != v1::PHASE_LIQUID) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot drink {}.", draught.phrase);
  }
  const Millilitres usual = bulk::AmountOf(context.place.world().settings().draught());
  if (draught.amount >
      std::max(usual, bulk::AmountOf(context.actor.body.size().m3() * kStomachShare))) {
    return Refuse(v1::OUTCOME_TOO_BULKY, "You cannot drink that much at once.");
  }
  EmitVisible(
      context.place,
      {.verb = "drink", .subject = &context.actor, .object = &fluid, .target = fluid.holder});
  DrawFluid(context.place, fluid,
            draught.amount > 0 ? draught.amount : std::min(usual, fluid.body.amount()));
  return Answer{};
}

}  // namespace umwelt::verbs
