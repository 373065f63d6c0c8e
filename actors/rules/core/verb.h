// What a verb is. A new one is a rule, a row in verbs/verb_table.cc and a test.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/peer.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

struct Entity;
struct CommandIntent;
struct EntityContext;
struct VerbContext;

struct Answer {
  v1::Outcome outcome = v1::OUTCOME_OK;
  std::string message;
};

// The rule needs another Place's word first.
struct AskOtherPlace {
  v1::PlaceMessage question;
};

struct Depart {
  const v1::Exit* exit;
};

// The command is done, and somebody dies of it.
struct Kill {
  Entity* victim;
};

using VerbResult = std::variant<Answer, AskOtherPlace, Depart, Kill>;

template <typename... Parts>
Answer Refuse(v1::Outcome outcome, fmt::format_string<Parts...> sentence, Parts&&... parts) {
  return {outcome, Capitalize(fmt::format(sentence, std::forward<Parts>(parts)...))};
}

inline Answer InternalError() {
  return {v1::OUTCOME_INTERNAL_ERROR,
          "Something has gone wrong in the server, and nothing was done."};
}

// Which of the things that a name fits are meant first. "all" means only these.
enum class Scope { kAnything, kCarried, kLying, kCreature };

enum class Range { kReach, kAny };

// When a verb puts a player's own words before others, which one who is muted may not do.
enum class Speech { kNever, kAlways, kWithWords };

struct Verb {
  std::string_view name;
  // The ways to type it. A typed Order must have the same parts as one of them.
  //   a|b          either word            <words>      the rest of the line
  //   <thing>      the object             <direction>  an exit
  //   <things>     one object, or many    <detail>     something to look at
  //   <target>     the other party        <position>   two or three numbers
  //   <source>     what the object is in  <amount>     a volume, as the words
  //   <holder>     the target, which the object is in
  //   <sense>      one of the character's own
  std::vector<std::string_view> forms;
  std::string_view help;
  // How an event with this verb is told. See Narrate.
  std::string_view narration;

  // What changes the world runs in the Place, and what does not in the entity. With both, the
  // reflex follows if the rule allows it.
  VerbResult (*place_rule)(const VerbContext&) = nullptr;
  Answer (*entity_rule)(const CommandIntent&, const EntityContext&) = nullptr;

  Speech speech = Speech::kNever;

  Scope object = Scope::kAnything;
  Scope target = Scope::kAnything;
  Range range = Range::kReach;
  // Only a brain can order it. To a player there is no such verb.
  bool brain_only = false;
  // It works for whoever types it rightly. Nothing lists it, or hints that it exists.
  bool secret = false;

  enum class Part { kObject, kTarget, kNone };
  // Whether it has a form with only that part, and with or without free words.
  bool Takes(Part part, bool words) const;
  // Where the one thing that it is done to goes.
  Part PartFor(bool words) const {
    return Takes(Part::kTarget, words) ? Part::kTarget : Part::kObject;
  }
};

// The first of that name.
const Verb* FindVerb(std::span<const Verb> verbs, std::string_view name);

// Adds a row to a list for clients, if players can type it. Rows of one name make one entry.
void ListVerb(const Verb& verb, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list);

}  // namespace umwelt
