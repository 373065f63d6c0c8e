#include "actors/rules/language/narration.h"

#include <stdexcept>

#include "actors/rules/language/phrases.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

std::string Punctuated(const std::string& words) {
  const bool ended = std::string_view(".!?\"").find(words.back()) != std::string_view::npos;
  return ended ? words : words + '.';
}

// What the observer handles, or what is part of the Place, is "the"; the rest is news.
std::string PartyPhrase(const Event& event, const ThingPtr& party, std::string_view unknown) {
  if (party == nullptr) return "";
  if (party->self) return event.subject->self ? "yourself" : "you";
  const bool familiar = event.subject->self || !party->direction.empty();
  return familiar ? Definite(*party, unknown) : Indefinite(*party, unknown);
}

std::string Field(std::string_view name, const Event& event) {
  const bool own = event.subject->self;
  const std::string& words = event.words;
  if (name == "subject") return own ? "you" : Indefinite(*event.subject, "somebody");
  if (name == "name") return Indefinite(*event.subject, "somebody");
  if (name == "s" || name == "es") return own ? "" : std::string(name);
  if (name == "object") return PartyPhrase(event, event.object, "something");
  if (name == "target") return PartyPhrase(event, event.target, "something");
  if (name == "whom") return PartyPhrase(event, event.target, "somebody");
  if (name == "from") return event.direction.empty() ? "" : FromDirection(event.direction);
  if (name == "toward") return TowardDirection(event.direction);
  if (name == "through") return event.through.empty() ? "" : ' ' + FromDirection(event.through);
  if (name == "unheard") return words.empty() ? " something" : "";
  if (name == "speech") return words.empty() ? "." : ", \"" + words + '"';
  if (name == "deed") return words.empty() ? "does something." : Punctuated(words);
  throw std::invalid_argument("no narration field is called " + std::string(name));
}

}  // namespace

std::string Narrate(std::string_view pattern, const Event& event) {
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
  return Capitalize(sentence);
}

}  // namespace umwelt
