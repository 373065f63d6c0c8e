#include "actors/rules/place/command_executor.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/core/overloaded.h"
#include "actors/rules/core/sanction.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/verb_scripts.h"
#include "actors/rules/verbs/disguise.h"

namespace umwelt {
namespace {

// "drop all" may be refused a thousand times over.
constexpr size_t kMaxRefusalsTold = 8;

// The actor perceived the thing a moment ago, but it may have gone since.
std::optional<Answer> CheckAccess(const VerbContext& context, const NamedEntity& named) {
  const auto gone = [&] {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "{} is no longer there.", named);
  };
  if (named.entity == nullptr) return gone();
  if (context.command.verb->range == Range::kAny) return std::nullopt;
  for (const Entity* outer = named->holder; outer != nullptr && outer != &context.actor;
       outer = outer->holder) {
    // It is in plain view, on somebody who may not be.
    if (outer == named->holder && outer->kind->creature() &&
        context.place.lasting().StateOf(*named)->displayed) {
      return Refuse(v1::OUTCOME_OUT_OF_REACH, "You cannot get at {}.", named);
    }
    if (outer->shut() || outer->kind->creature()) return gone();
  }
  const Time now = context.place.now();
  if (Distance(named->motion().At(now), context.actor.motion().At(now)) >
      context.place.world().settings().reach()) {
    return Refuse(v1::OUTCOME_OUT_OF_REACH, "{} is too far away. Walk to it first.", named);
  }
  return std::nullopt;
}

std::optional<Answer> CheckMute(const VerbContext& context) {
  const v1::CharacterState& character = context.actor.state.character();
  const v1::Sanction& mute = character.mute();
  const Speech speech = context.command.verb->speech;
  if (speech == Speech::kNever || (speech == Speech::kWithWords && context.command.words.empty()) ||
      !character.has_mute() || EndOf(mute) <= context.place.now()) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_MUTED, "An operator has muted you{}{}", TermsOf(mute),
                mute.reason().empty() ? "." : "");
}

void LogResult(Entity& actor, const ResolvedCommand& command, const v1::Result& result) {
  if (actor.player())
    RecordResult(*actor.state.mutable_character()->mutable_log() = command.log, result);
}

}  // namespace

void CommandExecutor::Execute(const ResolvedCommand& command, const v1::PlaceMessage* reply) {
  Entity* actor = place_.contents().Find(command.actor);
  if (actor == nullptr) return;

  v1::Result result;
  result.set_command_id(command.command_id);
  result.set_verb(std::string(command.verb->name));
  const VerbResult judgement = RunRule(*actor, command, reply);
  // What reacts to the command is committed with it, and before its result.
  scripting::RunEventReactions(place_);
  std::visit(
      Overloaded{[&](const Answer& verdict) {
                   result.set_outcome(verdict.outcome);
                   result.set_message(verdict.message);
                   Finish(*actor, command, result, reply != nullptr && reply->hard());
                 },
                 [&](const Kill& slay) {
                   result.set_outcome(v1::OUTCOME_OK);
                   const bool survives = slay.victim != actor;
                   const v1::Place* wakes = Die(place_, *slay.victim);
                   if (survives) Finish(*actor, command, result, false);
                   if (wakes != nullptr) travel_.Teleport(*slay.victim, *wakes, {});
                 },
                 [&](const AskOtherPlace& consult) { Ask(*actor, command, consult.question); },
                 [&](const Depart& depart) {
                   result.set_outcome(v1::OUTCOME_OK);
                   LogResult(*actor, command, result);
                   travel_.Leave(*actor, *depart.exit, result);
                 }},
      judgement);
}

// A command with several objects succeeds if it does for any, and tells why it left the others.
VerbResult CommandExecutor::RunRule(Entity& actor, const ResolvedCommand& command,
                                    const v1::PlaceMessage* reply) {
  if (auto refusal = CheckOpportunity(actor, command)) return *refusal;
  const VerbContext context{.place = place_, .actor = actor, .command = command, .reply = reply};
  if (auto refusal = CheckMute(context)) return *refusal;
  if (command.objects.size() <= 1)
    return RunRuleOn(context, command.objects.empty() ? nullptr : command.objects.data());

  const StimuliDispatcher::Series series(place_.dispatcher());
  Answer overall{v1::OUTCOME_UNSPECIFIED};
  std::vector<std::string> told;
  for (const Operand& object : command.objects) {
    const Answer one = std::get<Answer>(RunRuleOn(context, &object));
    if (one.outcome == v1::OUTCOME_OK || overall.outcome == v1::OUTCOME_UNSPECIFIED) {
      overall.outcome = one.outcome;
    }
    if (one.message.empty() || told.size() >= kMaxRefusalsTold) continue;
    if (std::ranges::count(told, one.message) == 0) told.push_back(one.message);
  }
  overall.message = fmt::to_string(fmt::join(told, " "));
  return overall;
}

VerbResult CommandExecutor::RunRuleOn(VerbContext context, const Operand* object) const {
  const Operand* target = context.command.target ? &*context.command.target : nullptr;
  for (const auto& [operand, named] :
       {std::pair(target, &context.target), std::pair(object, &context.object)}) {
    if (operand == nullptr) continue;
    *named = {place_.contents().Find(operand->handle), operand->phrase};
    if (auto refusal = CheckAccess(context, *named)) return *refusal;
  }
  return HideTrueKind(context, place_.world().scripts() != nullptr
                                   ? scripting::RunWithReactions(context)
                                   : context.command.verb->place_rule(context));
}

// Whoever comes first gets a contested object.
std::optional<Answer> CommandExecutor::CheckOpportunity(const Entity& actor,
                                                        const ResolvedCommand& command) {
  place_.opportunities().Release(actor.handle);
  const BrainIntent& brain_intent = command.brain_intent;
  if (brain_intent.opportunity == nullptr ||
      place_.opportunities().list().HasRoom(brain_intent.provider, *brain_intent.opportunity,
                                            actor.handle, *actor.kind, place_.now())) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_OCCUPIED, "Somebody else is using that.");
}

void CommandExecutor::Finish(Entity& actor, const ResolvedCommand& command,
                             const v1::Result& result, bool hard) {
  const v1::Opportunity* taken = command.brain_intent.opportunity;
  if (taken != nullptr && taken->lasts_ms() > 0 && result.outcome() == v1::OUTCOME_OK) {
    place_.opportunities().Grant({actor.handle, command.brain_intent.provider, taken->key(),
                                  place_.now() + Millis(taken->lasts_ms())});
  }
  LogResult(actor, command, result);
  if (actor.player() && (hard || place_.writes().has_hard())) {
    place_.writes().MarkDirty(actor.id, Durability::kHard);
  }
  // Even a refusal may rest on somebody else's change that is not yet durable. Having waited for a
  // commit, a result does not wait for a flush as well.
  const bool at_once = command.flush_now || !place_.writes().idle();
  place_.writes().AfterCommits([this, handle = actor.handle, result, at_once] {
    place_.dispatcher().Answer(handle, result, at_once);
  });
}

void CommandExecutor::Ask(Entity& actor, const ResolvedCommand& command, v1::PlaceMessage message) {
  // The other Place knows a repeated request by its command id. So the ids before it must be
  // durable, or a crash would renumber it; and a creature's ids, which never are, cannot serve.
  const uint64_t id = actor.player() ? command.command_id : place_.random().Next();
  if (actor.player() && message.hard()) {
    *actor.state.mutable_character()->mutable_log() = command.log;
    place_.writes().MarkDirty(actor.id, Durability::kHard);
  }
  message.mutable_asker()->set_actor(Raw(actor.id));
  message.mutable_asker()->set_command_id(id);
  questions_.insert_or_assign(actor.id, Question{command, std::move(message)});
  place_.writes().AfterCommits([this, asker = actor.id, id] { KeepAsking(asker, id); });
}

void CommandExecutor::KeepAsking(EntityId actor, uint64_t command_id) {
  const auto open = questions_.find(actor);
  if (open == questions_.end() || open->second.message.asker().command_id() != command_id) return;
  if (place_.contents().Find(open->second.command.actor) == nullptr) {
    questions_.erase(open);
    return;
  }
  if (!open->second.message.hard() && ++open->second.asks > kMaxAsks) {
    return GiveUp(questions_.extract(open).mapped().command);
  }
  place_.Send(EntityId{open->second.message.to()}, open->second.message);
  place_.timers().At(place_.now() + kAskAgain, [=, this] { KeepAsking(actor, command_id); });
}

void CommandExecutor::GiveUp(const ResolvedCommand& command) {
  v1::Result result;
  result.set_command_id(command.command_id);
  result.set_verb(std::string(command.verb->name));
  result.set_outcome(v1::OUTCOME_UNAVAILABLE);
  result.set_message("That part of the world is out of reach. Try again shortly.");
  Finish(*place_.contents().Find(command.actor), command, result, false);
}

void CommandExecutor::Answered(const v1::PlaceMessage& reply) {
  const v1::Asker& asker = reply.asker();
  const auto open = questions_.find(EntityId{asker.actor()});
  if (open == questions_.end() || open->second.message.asker().command_id() != asker.command_id()) {
    return;
  }
  Execute(questions_.extract(open).mapped().command, &reply);
}

}  // namespace umwelt
