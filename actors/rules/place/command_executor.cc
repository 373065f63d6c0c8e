#include "actors/rules/place/command_executor.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/core/overloaded.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/core/sanction.h"
#include "actors/rules/scripting/verb_scripts.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/verbs/disguise.h"

namespace umwelt {
namespace {

// "drop all" may be refused a thousand times over.
constexpr size_t kMaxRefusalsTold = 8;

// The actor perceived the thing a moment ago, but it may have gone since.
std::optional<Answer> CheckAccess(const Deed& deed, const Named& named) {
  const auto gone = [&] {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "{} is no longer there.", named);
  };
  if (named.entity == nullptr) return gone();
  if (deed.act.verb->range == Range::kAny) return std::nullopt;
  for (const Entity* outer = named->holder; outer != nullptr && outer != &deed.actor;
       outer = outer->holder) {
    // It is in plain view, on somebody who may not be.
    if (outer == named->holder && outer->kind->creature() &&
        deed.site.scenery.StateOf(*named)->displayed) {
      return Refuse(v1::OUTCOME_OUT_OF_REACH, "You cannot get at {}.", named);
    }
    if (outer->shut() || outer->kind->creature()) return gone();
  }
  const Time now = deed.site.now;
  if (Distance(named->motion().At(now), deed.actor.motion().At(now)) >
      deed.site.world.settings().reach()) {
    return Refuse(v1::OUTCOME_OUT_OF_REACH, "{} is too far away. Walk to it first.", named);
  }
  return std::nullopt;
}

std::optional<Answer> CheckMute(const Deed& deed) {
  const v1::CharacterState& character = deed.actor.state.character();
  const v1::Sanction& mute = character.mute();
  const Speech speech = deed.act.verb->speech;
  if (speech == Speech::kNever || (speech == Speech::kWithWords && deed.act.words.empty()) ||
      !character.has_mute() || EndOf(mute) <= deed.site.now) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_MUTED, "An operator has muted you{}{}", TermsOf(mute),
                mute.reason().empty() ? "." : "");
}

void LogResult(Entity& actor, const Act& act, const v1::Result& result) {
  if (actor.player()) Record(*actor.state.mutable_character()->mutable_log() = act.log, result);
}

}  // namespace

void Umpire::Perform(const Act& act, const v1::PlaceMessage* reply) {
  Entity* actor = site_.contents.Find(act.actor);
  if (actor == nullptr) return;

  v1::Result result;
  result.set_command_id(act.command_id);
  result.set_verb(std::string(act.verb->name));
  const Verdict judgement = Judge(*actor, act, reply);
  // What reacts to the command is committed with it, and before its result.
  scripting::HeedEvents(site_);
  std::visit(Overloaded{[&](const Answer& verdict) {
                          result.set_outcome(verdict.outcome);
                          result.set_message(verdict.message);
                          Conclude(*actor, act, result, reply != nullptr && reply->hard());
                        },
                        [&](const Slay& slay) {
                          result.set_outcome(v1::OUTCOME_OK);
                          const bool survives = slay.victim != actor;
                          const v1::Place* wakes = Die(site_, *slay.victim);
                          if (survives) Conclude(*actor, act, result, false);
                          if (wakes != nullptr) travel_.Teleport(*slay.victim, *wakes, {});
                        },
                        [&](const Consult& consult) { Ask(*actor, act, consult.question); },
                        [&](const Depart& depart) {
                          result.set_outcome(v1::OUTCOME_OK);
                          LogResult(*actor, act, result);
                          travel_.Leave(*actor, *depart.exit, result);
                        }},
             judgement);
}

// A command with several objects succeeds if it does for any, and tells why it left the others.
Verdict Umpire::Judge(Entity& actor, const Act& act, const v1::PlaceMessage* reply) {
  if (auto refusal = CheckClaim(actor, act)) return *refusal;
  const Deed deed{.site = site_, .actor = actor, .act = act, .reply = reply};
  if (auto refusal = CheckMute(deed)) return *refusal;
  if (act.objects.size() <= 1)
    return JudgeOne(deed, act.objects.empty() ? nullptr : act.objects.data());

  const Dispatcher::Series series(site_.dispatcher);
  Answer overall{v1::OUTCOME_UNSPECIFIED};
  std::vector<std::string> told;
  for (const Operand& object : act.objects) {
    const Answer one = std::get<Answer>(JudgeOne(deed, &object));
    if (one.outcome == v1::OUTCOME_OK || overall.outcome == v1::OUTCOME_UNSPECIFIED) {
      overall.outcome = one.outcome;
    }
    if (one.message.empty() || told.size() >= kMaxRefusalsTold) continue;
    if (std::ranges::count(told, one.message) == 0) told.push_back(one.message);
  }
  overall.message = fmt::to_string(fmt::join(told, " "));
  return overall;
}

Verdict Umpire::JudgeOne(Deed deed, const Operand* object) const {
  const Operand* target = deed.act.target ? &*deed.act.target : nullptr;
  for (const auto& [operand, named] :
       {std::pair(target, &deed.target), std::pair(object, &deed.object)}) {
    if (operand == nullptr) continue;
    *named = {site_.contents.Find(operand->handle), operand->phrase};
    if (auto refusal = CheckAccess(deed, *named)) return *refusal;
  }
  return HideTrueKind(deed, site_.world.scripts() != nullptr ? scripting::RunWithReactions(deed)
                                                             : deed.act.verb->rule(deed));
}

// Whoever comes first gets a contested object.
std::optional<Answer> Umpire::CheckClaim(const Entity& actor, const Act& act) {
  site_.advertiser.Release(actor.handle);
  const Purport& purport = act.purport;
  if (purport.opportunity == nullptr ||
      site_.advertiser.offers().HasRoom(purport.provider, *purport.opportunity, actor.handle,
                                        *actor.kind, site_.now)) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_OCCUPIED, "Somebody else is using that.");
}

void Umpire::Conclude(Entity& actor, const Act& act, const v1::Result& result, bool hard) {
  const v1::Opportunity* taken = act.purport.opportunity;
  if (taken != nullptr && taken->lasts_ms() > 0 && result.outcome() == v1::OUTCOME_OK) {
    site_.advertiser.Grant(
        {actor.handle, act.purport.provider, taken->key(), site_.now + Millis(taken->lasts_ms())});
  }
  LogResult(actor, act, result);
  if (actor.player() && (hard || site_.ledger.has_hard())) {
    site_.ledger.Touch(actor.id, Durability::kHard);
  }
  // Even a refusal may rest on somebody else's change that is not yet durable. Having waited for a
  // commit, a result does not wait for a flush as well.
  const bool at_once = act.hurried || !site_.ledger.settled();
  site_.ledger.AfterCommits([this, handle = actor.handle, result, at_once] {
    site_.dispatcher.Answer(handle, result, at_once);
  });
}

void Umpire::Ask(Entity& actor, const Act& act, v1::PlaceMessage message) {
  // The other Place knows a repeated request by its command id. So the ids before it must be
  // durable, or a crash would renumber it; and a creature's ids, which never are, cannot serve.
  const uint64_t id = actor.player() ? act.command_id : site_.random.Next();
  if (actor.player() && message.hard()) {
    *actor.state.mutable_character()->mutable_log() = act.log;
    site_.ledger.Touch(actor.id, Durability::kHard);
  }
  message.mutable_asker()->set_actor(Raw(actor.id));
  message.mutable_asker()->set_command_id(id);
  questions_.insert_or_assign(actor.id, Question{act, std::move(message)});
  site_.ledger.AfterCommits([this, asker = actor.id, id] { KeepAsking(asker, id); });
}

void Umpire::KeepAsking(EntityId actor, uint64_t command_id) {
  const auto open = questions_.find(actor);
  if (open == questions_.end() || open->second.message.asker().command_id() != command_id) return;
  if (site_.contents.Find(open->second.act.actor) == nullptr) {
    questions_.erase(open);
    return;
  }
  if (!open->second.message.hard() && ++open->second.asks > kMaxAsks) {
    return GiveUp(questions_.extract(open).mapped().act);
  }
  site_.Send(EntityId{open->second.message.to()}, open->second.message);
  site_.timers.At(site_.now + kAskAgain, [=, this] { KeepAsking(actor, command_id); });
}

void Umpire::GiveUp(const Act& act) {
  v1::Result result;
  result.set_command_id(act.command_id);
  result.set_verb(std::string(act.verb->name));
  result.set_outcome(v1::OUTCOME_UNAVAILABLE);
  result.set_message("That part of the world is out of reach. Try again shortly.");
  Conclude(*site_.contents.Find(act.actor), act, result, false);
}

void Umpire::Answered(const v1::PlaceMessage& reply) {
  const v1::Asker& asker = reply.asker();
  const auto open = questions_.find(EntityId{asker.actor()});
  if (open == questions_.end() || open->second.message.asker().command_id() != asker.command_id()) {
    return;
  }
  Perform(questions_.extract(open).mapped().act, &reply);
}

}  // namespace umwelt
