// The rule of each verb, by the file that has it.
#pragma once

#include "actors/rules/verbs/verb.h"

namespace umwelt::verbs {

// looking.cc
Answer Look(const Intent& intent, const Self& self);
Answer Inventory(const Intent& intent, const Self& self);
Answer Help(const Intent& intent, const Self& self);

// moving.cc
Verdict Go(const Deed& deed);
Verdict Walk(const Deed& deed);

// speaking.cc
Verdict Say(const Deed& deed);
Verdict Whisper(const Deed& deed);
Verdict Shout(const Deed& deed);
Verdict Emote(const Deed& deed);

// handling.cc
Verdict Take(const Deed& deed);
Verdict Drop(const Deed& deed);
Verdict Give(const Deed& deed);
Verdict Put(const Deed& deed);
Verdict Eat(const Deed& deed);

// opening.cc: open, close, lock and unlock.
Verdict Work(const Deed& deed);

}  // namespace umwelt::verbs
