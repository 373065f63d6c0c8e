// What a verb is. A new one is a rule, a row in verbs/verb_table.cc and a test.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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
struct ChannelVerb;

struct Answer {
  v1::Outcome outcome = v1::OUTCOME_OK;
  std::string message;
  // As in v1::Result, with the Place's handles.
  std::string code;
  std::shared_ptr<const v1::Data> data;
};

// The rule needs an answer from another Place first.
struct AskOtherPlace {
  v1::PlaceMessage question;
};

struct Depart {
  const v1::Exit* exit;
};

// The command has succeeded, and kills an entity.
struct Kill {
  Entity* victim;
  // As in ChronicleEntry.cause_of_death.
  std::string_view cause;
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

// Which of the things that match a name are preferred. "all" means only these.
enum class Scope { kAnything, kCarried, kOnGround, kCreature };

enum class Range { kReach, kAny };

// When a verb shows a player's own words to others, which a muted player may not do.
enum class Speech { kNever, kAlways, kWithWords };

struct Verb {
  // Which things count against the player's rate, besides those that the command names.
  enum class Cost {
    // What is in its objects. For a verb of the entity alone with no object, the whole scene.
    kObjectContents,
    kNone,
    kScene,
    kBelongings,
    kSceneOrBelongings,
  };
  // May be false only if the rule refuses every thing of the kind. See HideTrueKind.
  using KindTest = bool (*)(const v1::Kind& kind, const VerbContext& context);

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
  // The sentence pattern for an event with this verb. See Narrate.
  std::string_view narration;

  // A rule that changes the world runs in the Place, and any other in the entity. With both,
  // `entity_rule` follows if `place_rule` succeeds.
  VerbResult (*place_rule)(const VerbContext&) = nullptr;
  Answer (*entity_rule)(const CommandIntent&, const EntityContext&) = nullptr;

  // Set for a verb of a channel, which has neither rule.
  const ChannelVerb* channel = nullptr;
  Speech speech = Speech::kNever;

  Scope object = Scope::kAnything;
  Scope target = Scope::kAnything;
  Range range = Range::kReach;
  // Only a brain can use the verb. To a player it does not exist.
  bool brain_only = false;
  // The verb works for whoever types it, but nothing lists it or hints that it exists.
  bool secret = false;

  Cost cost = Cost::kObjectContents;
  KindTest accepts_object = nullptr;
  KindTest accepts_target = nullptr;
  // The object may be the door of a hidden exit, which is not perceived.
  bool finds_hidden_doors = false;
  // A final "please" or "!" is part of the <words>, as it is in speech.
  bool keeps_ending = false;

  enum class Part { kObject, kTarget, kNone };
  // Whether the verb has a form with only that part, and with or without free words.
  bool Takes(Part part, bool words) const;
  // The part of an Order that takes the thing, for a command on just one.
  Part PartFor(bool words) const {
    return Takes(Part::kTarget, words) ? Part::kTarget : Part::kObject;
  }
};

// The first verb of that name, or null.
const Verb* FindVerb(std::span<const Verb> verbs, std::string_view name);

// Adds a verb to a list for clients, if players can type it. Verbs of one name share an entry.
void ListVerb(const Verb& verb, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list);

}  // namespace umwelt
