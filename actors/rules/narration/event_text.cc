#include "actors/rules/narration/event_text.h"

#include <map>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/english.h"
#include "actors/rules/language/quoting.h"
#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// For an action on many things, this many groups are named, and the rest are only counted.
constexpr size_t kMaxGroupsNamed = 12;
// No other line begins with this, so a player's own words cannot pass for an event.
constexpr std::string_view kEmoteMark = "* ";

std::string Punctuated(const std::string& words) {
  const bool ended = std::string_view(".!?\"").find(words.back()) != std::string_view::npos;
  return ended ? words : words + '.';
}

// The verb says what happens to a flame: "lights a lit torch" would be wrong.
Thing WithoutFlame(const Thing& thing) {
  Thing plain = thing;
  plain.attributes.erase(std::string(kFlameAttribute));
  return plain;
}

// Uses "the" for what the observer handles and for a door, and "a" for anything else.
std::string PartyPhrase(const Event& event, const ThingPtr& party, std::string_view unknown) {
  if (party == nullptr) return "";
  if (party->self) return event.own() ? "yourself" : "you";
  const bool familiar = (event.own() && party->count <= 1) || !party->direction.empty();
  return familiar ? Definite(WithoutFlame(*party), unknown)
                  : Indefinite(WithoutFlame(*party), unknown);
}

// "the hat and 2,000 coins".
std::string ObjectsPhrase(const Event& event) {
  std::vector<Group> groups;
  std::map<std::pair<const v1::Kind*, std::string>, size_t> index;
  for (ThingPtr thing : event.objects) {
    if (thing->attributes.contains(kFlameAttribute))
      thing = std::make_shared<Thing>(WithoutFlame(*thing));
    const auto [entry, added] = index.try_emplace({thing->kind, OneOf(*thing)}, groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].things.push_back(std::move(thing));
  }
  std::vector<std::string> phrases;
  size_t unnamed = event.objects.size();
  for (const Group& group : groups) {
    if (phrases.size() == kMaxGroupsNamed && unnamed > 1) {
      phrases.push_back(NumberWord(unnamed) + " other things");
      break;
    }
    phrases.push_back(group.things.size() == 1
                          ? PartyPhrase(event, group.things.front(), "something")
                          : group.Phrase());
    unnamed -= group.things.size();
  }
  return ListOf(phrases);
}

std::string Reflexive(const Thing& thing) {
  if (thing.self) return "yourself";
  const std::string pronoun = thing.kind != nullptr ? thing.kind->pronoun() : "they";
  return pronoun == "he"     ? "himself"
         : pronoun == "she"  ? "herself"
         : pronoun == "they" ? "themself"
                             : "itself";
}

// " from the north", " through the telephone".
std::string ThroughPhrase(const Event& event) {
  if (!event.through) return "";
  if (!event.through->direction.empty()) return ' ' + FromDirection(event.through->direction);
  return event.relay != nullptr ? " through " + Definite(*event.relay) : " from somewhere nearby";
}

// "asks you", "says", or in any medium but sound "signals to a rabbit".
std::string Addressing(const Event& event) {
  const std::string_view s = event.own() ? "" : "s";
  const std::string whom = PartyPhrase(event, event.target, "somebody");
  if (event.impression.medium->key() != kSound)
    return fmt::format("signal{}{}{}", s, whom.empty() ? "" : " to ", whom);
  if (event.words.empty())
    return fmt::format("say{} something{}{}", s, whom.empty() ? "" : " to ", whom);
  if (whom.empty()) return fmt::format("{}{}", event.verb == "tell" ? "say" : event.verb, s);
  return fmt::format("{}{} {}", event.verb, s, whom);
}

std::string Field(std::string_view name, const Event& event) {
  const bool own = event.own();
  // Five coins take the same verb as "you".
  const bool plural = own || (event.subject != nullptr && event.subject->count > 1 &&
                              Group{{event.subject}}.plural());
  if (const size_t bar = name.find('|'); bar != std::string_view::npos) {
    return std::string(plural ? name.substr(0, bar) : name.substr(bar + 1));
  }
  if (name == "sensation") return DescribeSensation({event.subject, event.impression});
  const std::string& words = event.words;
  if (name == "subject") return own ? "you" : Indefinite(WithoutFlame(*event.subject), "somebody");
  if (name == "name") return Indefinite(*event.subject, "somebody");
  if (name == "s" || name == "es") return plural ? "" : std::string(name);
  if (name == "object" && !event.objects.empty()) return ObjectsPhrase(event);
  if (name == "object") return PartyPhrase(event, event.object, "something");
  if (name == "target") return PartyPhrase(event, event.target, "something");
  if (name == "whom") return PartyPhrase(event, event.target, "somebody");
  if (name == "from")
    return event.direction.empty() || event.through ? "" : FromDirection(event.direction);
  if (name == "toward") return event.direction.empty() ? "" : TowardDirection(event.direction);
  if (name == "through") return ThroughPhrase(event);
  if (name == "as") return words.empty() ? "" : " as " + words;
  if (name == "introduced") {
    if (event.object == nullptr) return Reflexive(*event.subject);
    auto who = std::make_shared<Thing>(*event.object);
    if (who->name == words) who->name.clear();
    return PartyPhrase(event, who, "somebody");
  }
  if (name == "addressing") return Addressing(event);
  if (name == "tone")
    return event.speech && !event.speech->tone().empty() ? ' ' + event.speech->tone() : "";
  if (name == "gesture") return words.empty() ? "does something near" : words;
  if (name == "unheard") return words.empty() ? " something" : "";
  if (name == "speech") return words.empty() ? "." : ", " + Quoted(words);
  if (name == "deed") return words.empty() ? "does something." : Punctuated(words);
  throw std::invalid_argument("no narration field is called " + std::string(name));
}

}  // namespace

std::string Narrate(std::string_view pattern, const Event& event) {
  if (pattern.empty()) {
    const bool watched = event.subject != nullptr && IsVisual(event.impression.medium->key());
    pattern = watched ? "{subject} {are|is} doing something[ with {object}]." : "{sensation}";
  }
  std::string sentence;
  size_t optional_start = 0;
  bool optional_complete = true;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '{') {
      const size_t end = pattern.find('}', i);
      const std::string text = Field(pattern.substr(i + 1, end - i - 1), event);
      optional_complete = optional_complete && !text.empty();
      sentence += text;
      i = end;
    } else if (pattern[i] == '[') {
      optional_start = sentence.size();
      optional_complete = true;
    } else if (pattern[i] == ']') {
      if (!optional_complete) sentence.resize(optional_start);
    } else {
      sentence += pattern[i];
    }
  }
  if (event.through && pattern.find("{through}") == std::string_view::npos) {
    if (sentence.starts_with("You ")) sentence.front() = 'y';
    sentence = ThroughPhrase(event).substr(1) + ", " + sentence;
  }
  const bool emoted = !event.words.empty() && pattern.find("{deed}") != std::string_view::npos;
  return std::string(emoted ? kEmoteMark : "") + Capitalize(sentence);
}

}  // namespace umwelt
