#include "actors/rules/place/command_executor.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "actors/rules/core/command_log.h"
#include "actors/rules/core/data.h"
#include "actors/rules/core/overloaded.h"
#include "actors/rules/core/sanction.h"
#include "actors/rules/language/player_names.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/life/stacks.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/verb_scripts.h"
#include "actors/rules/verbs/disguise.h"
#include "actors/rules/verbs/portions.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt {
namespace {

// "drop all" may be refused a thousand times over.
constexpr size_t kMaxRefusalMessages = 8;

// The actor perceived the thing a moment ago, but it may have gone since.
std::optional<Answer> CheckAccess(const VerbContext& context, const NamedEntity& named) {
  const auto gone = [&] {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "{} is no longer there.", named);
  };
  if (named.entity == nullptr) return gone();
  if (context.command.verb->range == Range::kAny) return std::nullopt;
  for (const Entity* outer = named->holder; outer != nullptr && outer != &context.actor;
       outer = outer->holder) {
    // The thing is in plain view, but its carrier may not be, and so is not named.
    if (outer == named->holder && outer->kind->creature() &&
        context.place.lasting().StateOf(*named)->displayed) {
      return verbs::CannotGetAt(named);
    }
    if (outer->shut() || outer->kind->creature()) return gone();
  }
  auto refusal = verbs::CheckDistance(context, named, context.place.world().settings().reach());
  return refusal || named->owner == nullptr ? refusal : verbs::CannotGetAt(named);
}

// The Place beyond a border that has what the command is to handle. Null if it is to run here. The
// target decides, since the object is usually carried. Of several objects, those here come first.
const v1::Place* PlaceToRunIn(const VerbContext& context) {
  const ResolvedCommand& command = context.command;
  PlaceContext& place = context.place;
  const v1::Place* beyond = nullptr;
  const auto is_here = [&](const Operand& operand) {
    const NamedEntity named{place.contents().FindEvenGhost(operand.handle), operand.phrase};
    if (!named || named->IsWithin(context.actor) ||
        verbs::CheckDistance(context, named, place.world().settings().reach())) {
      return false;
    }
    const bool handled =
        command.verb->range == Range::kReach || scripting::MayChange(place, *command.verb, *named);
    if (beyond == nullptr && handled) beyond = named->owner;
    return named->owner == nullptr;
  };
  if (command.target && is_here(*command.target)) return nullptr;
  if (beyond == nullptr && std::ranges::any_of(command.objects, is_here)) return nullptr;
  return beyond;
}

// An object of a command, and how many of it are meant, or zero for all.
struct CountedObject {
  const Operand* operand;
  uint64_t count;
};

// A refusal gives no number, since the actor may know none.
std::optional<Answer> CountObjects(const VerbContext& context,
                                   std::vector<CountedObject>& objects) {
  const ResolvedCommand& command = context.command;
  CountsByHandle present;
  std::map<Handle, Answer> refusals;
  for (const Operand& object : command.objects) {
    if (command.portions.empty()) break;
    const NamedEntity named{context.place.contents().FindEvenGhost(object.handle), object.phrase};
    if (auto refusal = CheckAccess(context, named)) {
      refusals.emplace(object.handle, *std::move(refusal));
    } else {
      present.emplace(object.handle, named->count());
    }
  }
  const CountedOut counted = CountOut(command.portions, present);
  if (counted.lacking != nullptr) {
    for (const Handle handle : counted.lacking->from) {
      if (refusals.contains(handle)) return refusals.at(handle);
    }
    return Refuse(v1::OUTCOME_NOT_ENOUGH, "There are not that many.");
  }
  for (const Operand& object : command.objects) {
    const auto count = counted.counts.find(object.handle);
    if (count == counted.counts.end()) {
      objects.push_back({&object, 0});
    } else if (count->second > 0) {
      objects.push_back({&object, count->second});
    }
  }
  if (objects.empty()) return Refuse(v1::OUTCOME_NOT_ENOUGH, "That leaves nothing.");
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
  return Refuse(v1::OUTCOME_MUTED, "An operator has muted you{}{}", DescribeSanction(mute),
                mute.reason().empty() ? "." : "");
}

std::optional<Answer> CheckBlock(const VerbContext& context) {
  if (context.command.verb->place_rule != verbs::Give || !context.target || !context.actor.player())
    return std::nullopt;
  const auto& blocked = context.target->state.character().channels().blocked();
  if (std::ranges::count(blocked, NameKey(context.actor.state.name())) == 0) return std::nullopt;
  return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} will not take it.", context.target);
}

v1::Result ResultOf(const ResolvedCommand& command, const Answer& answer) {
  v1::Result result;
  result.set_command_id(command.command_id);
  result.set_verb(std::string(command.verb->name));
  result.set_outcome(answer.outcome);
  result.set_message(answer.message);
  result.set_code(answer.code);
  if (answer.data != nullptr) *result.mutable_data() = *answer.data;
  return result;
}

void LogResult(Entity& actor, const ResolvedCommand& command, const v1::Result& result) {
  if (!IsFromClient(actor, command)) return;
  v1::CommandLog& log = EditLogOf(actor.state) = command.log;
  if (command.prompted) return;
  // Whoever gets the result from the store has another scene.
  v1::Result stored = result;
  if (stored.has_data()) HideHandles(*stored.mutable_data());
  RecordResult(log, stored);
}

}  // namespace

bool IsFromClient(const Entity& actor, const ResolvedCommand& command) {
  return actor.player() || command.command_id != 0;
}

void CommandExecutor::Execute(const ResolvedCommand& command, const v1::PlaceMessage* reply) {
  Entity* actor = place_.contents().Find(command.actor);
  if (actor == nullptr || (reply == nullptr && StepOverFor(*actor, command))) return;
  if (command.verb == &kStepOver) return Finish(*actor, command, ResultOf(command, {}), false);

  const BrainIntent& intent = command.brain_intent;
  ChronicleDraft::Motive& motive = place_.chronicle_draft().motive;
  if (!intent.title.empty())
    motive = {actor->id, intent.title.substr(0, intent.title.find(':')), intent.because};
  const VerbResult outcome = RunRule(*actor, command, reply);
  motive.actor = EntityId::kNone;
  // Reactions to the command are committed with it, and before its result.
  scripting::RunEventReactions(place_);
  std::visit(Overloaded{[&](const Answer& answer) {
                          Finish(*actor, command, ResultOf(command, answer),
                                 reply != nullptr && reply->hard());
                        },
                        [&](const Kill& kill) {
                          const bool survives = kill.victim != actor;
                          const v1::Place* respawn_place = Die(place_, *kill.victim, kill.cause);
                          if (survives) Finish(*actor, command, ResultOf(command, {}), false);
                          if (respawn_place != nullptr)
                            travel_.Teleport(*kill.victim, *respawn_place, {});
                        },
                        [&](const AskOtherPlace& ask) { Ask(*actor, command, ask.question); },
                        [&](const Depart& depart) {
                          const v1::Result result = ResultOf(command, {});
                          LogResult(*actor, command, result);
                          travel_.Leave(*actor, *depart.exit, result);
                        }},
             outcome);
}

bool CommandExecutor::StepOverFor(Entity& actor, const ResolvedCommand& command) {
  if (borders_.empty() || actor.holder != nullptr) return false;
  Traveller then;
  const v1::Place* to = nullptr;
  if (command.verb == &kStepOver) {
    to = borders_.NextPlaceOf(actor);
    then.result = ResultOf(command, {});
  } else if (actor.state.carryover().steps_for_command() < kMaxStepsForCommand) {
    to = PlaceToRunIn({.place = place_, .actor = actor, .command = command});
    if (to != nullptr) then.command = std::make_shared<const ResolvedCommand>(command);
  }
  if (to == nullptr || !borders_.IsOpenTo(*to)) return false;
  if (IsFromClient(actor, command)) EditLogOf(actor.state) = command.log;
  borders_.StepOver(actor, *to, std::move(then));
  return true;
}

// The failure is a hard change, or after a crash the command might be sent again, and succeed.
void CommandExecutor::Fail(Entity& actor, const ResolvedCommand& command) {
  Finish(actor, command, ResultOf(command, InternalError()), true);
}

// A command with several objects succeeds if it does for any, and says why the others failed.
VerbResult CommandExecutor::RunRule(Entity& actor, const ResolvedCommand& command,
                                    const v1::PlaceMessage* reply) {
  if (auto refusal = CheckOpportunity(actor, command)) return *refusal;
  const VerbContext context{.place = place_, .actor = actor, .command = command, .reply = reply};
  if (auto refusal = CheckMute(context)) return *refusal;
  // Scripts have their say when the actor has got to the exit, and not before. It may have been
  // steered away again while the Place beyond was being asked.
  if (command.verb->place_rule == verbs::Go) {
    if (auto answer = verbs::ApproachExit(context)) return *answer;
  }
  if (command.objects.empty()) return RunRuleOn(context, nullptr);
  std::vector<CountedObject> objects;
  if (auto refusal = CountObjects(context, objects)) return *refusal;
  if (objects.size() == 1) return RunRuleOn(context, objects[0].operand, objects[0].count);

  const StimuliDispatcher::Series series(place_.dispatcher());
  Answer overall{v1::OUTCOME_UNSPECIFIED};
  std::vector<std::string> messages;
  for (const auto& [object, count] : objects) {
    const Answer one = std::get<Answer>(RunRuleOn(context, object, count));
    if (one.outcome == v1::OUTCOME_OK || overall.outcome == v1::OUTCOME_UNSPECIFIED) {
      overall = one;
    }
    if (one.message.empty() || messages.size() >= kMaxRefusalMessages) continue;
    if (std::ranges::count(messages, one.message) == 0) messages.push_back(one.message);
  }
  overall.message = fmt::to_string(fmt::join(messages, " "));
  return overall;
}

VerbResult CommandExecutor::RunRuleOn(VerbContext context, const Operand* object,
                                      uint64_t count) const {
  const Operand* target = context.command.target ? &*context.command.target : nullptr;
  for (const auto& [operand, named] :
       {std::pair(target, &context.target), std::pair(object, &context.object)}) {
    if (operand == nullptr) continue;
    *named = {place_.contents().FindEvenGhost(operand->handle), operand->phrase};
    if (auto refusal = CheckAccess(context, *named)) return *refusal;
  }
  if (auto refusal = CheckBlock(context)) return *refusal;

  // The rule, and any script, gets just the part that is meant.
  const bool in_part = count > 0 && count < context.object->count();
  if (in_part && context.object->owner != nullptr) return verbs::CannotGetAt(context.object);
  Entity* stack = in_part ? context.object.entity : nullptr;
  if (stack != nullptr) context.object.entity = &SplitStack(place_, *stack, count);
  VerbResult result = HideTrueKind(context, place_.world().scripts() != nullptr
                                                ? scripting::RunWithReactions(context)
                                                : context.command.verb->place_rule(context));
  const auto* answer = std::get_if<Answer>(&result);
  const bool nothing_done = answer != nullptr ? answer->outcome != v1::OUTCOME_OK
                                              : std::holds_alternative<AskOtherPlace>(result);
  if (stack != nullptr && nothing_done) JoinStack(place_, *stack, *context.object);
  return result;
}

// If several creatures want one object, the first to ask gets it.
std::optional<Answer> CommandExecutor::CheckOpportunity(const Entity& actor,
                                                        const ResolvedCommand& command) {
  place_.opportunities().Release(actor.handle);
  const BrainIntent& brain_intent = command.brain_intent;
  if (brain_intent.opportunity == nullptr ||
      place_.opportunities().HasRoom(brain_intent.provider, *brain_intent.opportunity, actor)) {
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
  if (actor.state.carryover().steps_for_command() > 0) {
    actor.state.mutable_carryover()->set_steps_for_command(1);
    borders_.Watch(actor);
  }
  if (IsFromClient(actor, command) && (hard || place_.writes().has_hard())) {
    place_.MarkDirty(actor.id, Durability::kHard);
  }
  // Even a refusal may depend on another's change that is not yet durable. A result that has waited
  // for a commit does not wait for a flush as well.
  const bool at_once = command.flush_now || !place_.writes().idle();
  place_.AfterCommits([this, handle = actor.handle, result, at_once] {
    place_.dispatcher().SendResult(handle, result, at_once);
  });
}

void CommandExecutor::Ask(Entity& actor, const ResolvedCommand& command, v1::PlaceMessage message) {
  // The other Place detects a duplicate request by its command id. So the earlier ids must be
  // durable, or a crash would renumber the command. A creature's ids never are, so it gets a random
  // one, as does a command that has none.
  const uint64_t id =
      actor.player() && !command.prompted ? command.command_id : place_.random().Next();
  if (actor.player() && message.hard()) {
    *actor.state.mutable_character()->mutable_log() = command.log;
    place_.MarkDirty(actor.id, Durability::kHard);
  }
  message.mutable_asker()->set_actor(Raw(actor.id));
  message.mutable_asker()->set_command_id(id);
  questions_.insert_or_assign(actor.id, Question{command, std::move(message)});
  place_.AfterCommits([this, asker = actor.id, id] { SendQuestion(asker, id); });
}

void CommandExecutor::SendQuestion(EntityId actor, uint64_t command_id) {
  const auto open = questions_.find(actor);
  if (open == questions_.end() || open->second.message.asker().command_id() != command_id) return;
  Entity* asker = place_.contents().Find(open->second.command.actor);
  if (asker == nullptr) {
    questions_.erase(open);
    return;
  }
  if (!open->second.message.hard() && ++open->second.asks > kMaxAsks) {
    const ResolvedCommand command = std::move(questions_.extract(open).mapped().command);
    const Answer answer{v1::OUTCOME_UNAVAILABLE,
                        "That part of the world is out of reach. Try again shortly."};
    return Finish(*asker, command, ResultOf(command, answer), false);
  }
  place_.Send(EntityId{open->second.message.to()}, open->second.message);
  place_.timers().At(place_.now() + kRetryInterval, [=, this] { SendQuestion(actor, command_id); });
}

void CommandExecutor::OnAnswer(const v1::PlaceMessage& reply) {
  const v1::Asker& asker = reply.asker();
  const auto open = questions_.find(EntityId{asker.actor()});
  if (open == questions_.end() || open->second.message.asker().command_id() != asker.command_id()) {
    return;
  }
  Execute(questions_.extract(open).mapped().command, &reply);
}

}  // namespace umwelt
