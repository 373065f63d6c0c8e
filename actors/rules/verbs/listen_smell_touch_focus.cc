#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <variant>

#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/verbs/disguise.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

constexpr size_t kMaxGivenNameBytes = 40;

// "eyes" for sight, and a sense's own name for one with no organ that English has a word for.
std::string OrganOf(const v1::Sense& sense) {
  if (sense.name() == "sight") return "eyes";
  if (sense.name() == "hearing") return "ears";
  if (sense.name() == "smell") return "nose";
  return sense.name() == "taste" ? "mouth" : "sense of " + sense.name();
}

Answer RefuseClosed(const v1::Sense& sense) {
  return Refuse(v1::OUTCOME_CLOSED, "You have closed your {}.", OrganOf(sense));
}

// A name can be passed on to others, so it may hold nothing that could forge a sentence.
bool IsValidName(const std::string& name) {
  return name.size() <= kMaxGivenNameBytes && std::ranges::all_of(name, [](unsigned char c) {
           return c >= 0x80 || std::isalnum(c) != 0 || c == ' ' || c == '-' || c == '\'' ||
                  c == '_';
         });
}

}  // namespace

VerbResult TouchOrTaste(const VerbContext& context) {
  // A touched creature is the target, so that it feels the touch. Observers perceive whether there
  // is a target, so this goes by the apparent kind.
  Entity* touched =
      ApparentKindOf(context, *context.object).creature() ? context.object.entity : nullptr;
  EmitVerb(context, context.object.entity, touched);
  return Answer{};
}

Answer UseSense(const CommandIntent& intent, const EntityContext& self) {
  const std::string_view verb = intent.verb->name;
  const std::string word = Lowercase(intent.words);
  const v1::Sense* sense = self.scene().FindSense(verb == "sense"    ? word
                                                  : verb == "listen" ? kSound
                                                                     : verb);
  if (sense == nullptr) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no such sense.");
  if (self.senses.IsClosed(*sense)) return RefuseClosed(*sense);

  const ThingPtr thing = intent.objects.empty() ? nullptr : intent.objects.front();
  SenseResults results{.thing = thing,
                       .sensations = self.senses.UseSense(*sense, thing.get(), self.now)};
  if (IsVisual(sense->medium())) {
    // Shapes are listed as things.
    for (const Sensation& each : results.sensations) {
      if (each.source != nullptr && each.impression.what.empty())
        results.contents.push_back(each.source);
    }
    std::erase_if(results.sensations,
                  [](const Sensation& each) { return each.impression.what.empty(); });
  }
  if (!results.contents.empty()) {
    results.text = fmt::format("You see {}.", ListThings(results.contents));
  } else if (results.sensations.empty()) {
    results.text = fmt::format("You {} nothing{}.",
                               verb == "listen"  ? "hear"
                               : verb == "touch" ? "feel"
                                                 : verb,
                               thing != nullptr ? " from " + Definite(*thing, "it") : "");
  } else if (thing != nullptr) {
    // Touch may have revealed more of the thing.
    results.thing = results.sensations.front().source;
  }
  self.Tell(results);
  return {};
}

Answer Focus(const CommandIntent& intent, const EntityContext& self) {
  const v1::Sense* sense = intent.words.empty() ? nullptr : self.scene().FindSense(intent.words);
  if (sense != nullptr && self.senses.IsClosed(*sense)) return RefuseClosed(*sense);
  const Thing* thing = intent.objects.empty() ? nullptr : intent.objects.front().get();
  self.senses.Focus(sense, thing != nullptr ? thing->handle : Handle::kNone);
  self.Tell({.text = sense != nullptr
                         ? fmt::format("You give all your attention to your {}.", OrganOf(*sense))
                     : thing != nullptr
                         ? fmt::format("You give all your attention to {}.", Definite(*thing, "it"))
                         : "You let your attention spread."});
  return {};
}

Answer SetSense(const CommandIntent& intent, const EntityContext& self) {
  const v1::Sense& sense = *self.scene().FindSense(intent.words);
  const bool close = intent.verb->name == "close";
  if (!self.senses.SetClosed(sense, close)) {
    return close
               ? Refuse(v1::OUTCOME_ALREADY_SO, "You have already closed your {}.", OrganOf(sense))
               : Refuse(v1::OUTCOME_ALREADY_SO, "You have not closed your {}.", OrganOf(sense));
  }
  self.Tell({.text = fmt::format("You {} your {}.", intent.verb->name, OrganOf(sense))});
  return {};
}

Answer Recall(const CommandIntent& intent, const EntityContext& self) {
  const v1::Sense* sense = intent.words.empty() ? nullptr : self.scene().FindSense(intent.words);
  SenseResults results;
  for (SensoryMemory::Content& memory : self.senses.memory().Consult(sense, self.now)) {
    if (auto* event = std::get_if<EventPtr>(&memory)) {
      results.events.push_back(std::move(*event));
    } else {
      results.sensations.push_back(*std::get<SensationPtr>(memory));
    }
  }
  results.text =
      results.events.empty() && results.sensations.empty() ? "Nothing lingers." : "You recall:";
  self.Tell(results);
  return {};
}

Answer Name(const CommandIntent& intent, const EntityContext& self) {
  const Thing& thing = *intent.objects.front();
  if (thing.self) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have a name already.");
  if (!IsValidName(intent.words)) {
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "A name is up to {} letters, digits and blanks.",
                  kMaxGivenNameBytes);
  }
  if (thing.identity == EntityId::kNone) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot make out {} well enough to know it again.",
                  Definite(thing, "that"));
  }
  self.senses.RememberName(thing.identity, intent.words);
  self.Tell({.text = fmt::format("You will know {} as {}.", Definite(thing, "it"), intent.words)});
  return {};
}

}  // namespace umwelt::verbs
