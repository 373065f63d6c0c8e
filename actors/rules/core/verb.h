// What a verb is. A new one is a rule, a row in table.cc and a test.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/commands/resolved_command.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/peer.pb.h"

namespace umwelt {

struct Entity;
struct Intent;
struct Self;
struct Site;

// An operand, found in its Place.
struct Named {
  Entity* entity = nullptr;
  std::string_view phrase;

  explicit operator bool() const { return entity != nullptr; }
  Entity* operator->() const { return entity; }
  Entity& operator*() const { return *entity; }
};

// What a rule that runs in a Place works with. Its operands are there, and in range.
struct Deed {
  Site& site;
  Entity& actor;
  const Act& act;
  Named object;
  Named target;
  // Set when the rule is run again after a Consult.
  const v1::PlaceMessage* reply = nullptr;
};

struct Answer {
  v1::Outcome outcome = v1::OUTCOME_OK;
  std::string message;
};

// The rule needs another Place's word first.
struct Consult {
  v1::PlaceMessage question;
};

struct Depart {
  const v1::Exit* exit;
};

// The command is done, and somebody dies of it.
struct Slay {
  Entity* victim;
};

using Verdict = std::variant<Answer, Consult, Depart, Slay>;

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
  Verdict (*rule)(const Deed&) = nullptr;
  Answer (*reflex)(const Intent&, const Self&) = nullptr;

  Speech speech = Speech::kNever;

  Scope object = Scope::kAnything;
  Scope target = Scope::kAnything;
  Range range = Range::kReach;
  // Only a brain can order it. To a player there is no such verb.
  bool instinct = false;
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

// The built-in ones. World::verbs has the scripts' too. Rows may share a name, where one word does
// two things: "close door" and "close eyes".
std::span<const Verb> Verbs();
// The first of that name.
const Verb* FindVerb(std::span<const Verb> verbs, std::string_view name);

// Adds a row to a list for clients, if players can type it. Rows of one name make one entry.
void ListVerb(const Verb& verb, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list);

}  // namespace umwelt

template <>
struct fmt::formatter<umwelt::Named> : fmt::formatter<std::string_view> {
  auto format(const umwelt::Named& named, format_context& context) const {
    return formatter<std::string_view>::format(named.phrase, context);
  }
};
