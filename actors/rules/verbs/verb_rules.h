// The rule of each verb, by the file that has it.
#pragma once

#include <optional>

#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/core/verb.h"

namespace umwelt::verbs {

inline Answer NotCarried(const Named& thing) {
  return Refuse(v1::OUTCOME_NOT_CARRIED, "You are not carrying {}.", thing);
}

inline Answer CannotMove() { return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot move."); }

inline std::optional<v1::Rapport> RapportOf(const Act& act) {
  if (!act.purport.intimacy) return std::nullopt;
  v1::Rapport rapport;
  rapport.set_intimacy(*act.purport.intimacy);
  if (const v1::Opportunity* opportunity = act.purport.opportunity) {
    if (opportunity->has_effect()) *rapport.mutable_effect() = opportunity->effect();
    rapport.set_lasts_ms(opportunity->lasts_ms());
  }
  return rapport;
}

// The command, just as it was given, for others to perceive.
inline Action ActionOf(const Deed& deed) {
  return {.verb = deed.act.verb->name,
          .subject = &deed.actor,
          .object = deed.object.entity,
          .target = deed.target.entity,
          .words = deed.act.words,
          .rapport = RapportOf(deed.act)};
}

// looking.cc
Verdict Peer(const Deed& deed);
Answer LookBeyond(const Intent& intent, const Self& self);
Answer Examine(const Intent& intent, const Self& self);
Answer Look(const Intent& intent, const Self& self);
Answer Inventory(const Intent& intent, const Self& self);

// help.cc
Answer Help(const Intent& intent, const Self& self);

// sensing.cc
Verdict Contact(const Deed& deed);
Answer Seek(const Intent& intent, const Self& self);
Answer Focus(const Intent& intent, const Self& self);
Answer SetSense(const Intent& intent, const Self& self);
Answer Recall(const Intent& intent, const Self& self);
Answer Name(const Intent& intent, const Self& self);

// using.cc
Verdict Light(const Deed& deed);
Verdict Extinguish(const Deed& deed);
Verdict Use(const Deed& deed);

// moving.cc
Verdict Go(const Deed& deed);
Verdict Walk(const Deed& deed);

// speaking.cc
Verdict Say(const Deed& deed);
Verdict Whisper(const Deed& deed);
Verdict Shout(const Deed& deed);
Verdict Emote(const Deed& deed);
Verdict Introduce(const Deed& deed);
Verdict Threaten(const Deed& deed);

// conversing.cc
Verdict Ask(const Deed& deed);
Verdict Tell(const Deed& deed);
Verdict Order(const Deed& deed);

// living.cc
Verdict Attack(const Deed& deed);
Verdict Graze(const Deed& deed);
Verdict Grow(const Deed& deed);
Verdict Seed(const Deed& deed);
Verdict Mate(const Deed& deed);
Verdict Perish(const Deed& deed);

// handling.cc
Verdict Take(const Deed& deed);
Answer FeelTaken(const Intent& intent, const Self& self);
Verdict Drop(const Deed& deed);
Verdict Give(const Deed& deed);
Verdict Put(const Deed& deed);
Verdict Wear(const Deed& deed);
Verdict Remove(const Deed& deed);
Verdict Eat(const Deed& deed);

// pushing.cc
Verdict Push(const Deed& deed);

// pouring.cc
Verdict Pour(const Deed& deed);
Verdict Fill(const Deed& deed);
Verdict Drink(const Deed& deed);

// seating.cc
Verdict Sit(const Deed& deed);
Verdict Stand(const Deed& deed);
// Gets the actor up, if it is sitting.
void Rise(const Deed& deed);

// preferences.cc
Verdict StoreUnits(const Deed& deed);
Answer AdoptUnits(const Intent& intent, const Self& self);

// opening.cc: open, close, lock and unlock.
Verdict Work(const Deed& deed);

}  // namespace umwelt::verbs
