#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// By its name, or by any word that one of its forms begins with.
const Verb* VerbCalled(const World& world, const std::string& word) {
  if (const Verb* verb = world.FindVerb(word); verb != nullptr && !verb->help.empty()) return verb;
  for (const Verb& verb : world.verbs()) {
    if (verb.brain_only || verb.secret) continue;
    for (const std::string_view form : verb.forms) {
      const std::string choices = fmt::format("|{}|", form.substr(0, form.find(' ')));
      if (choices.find('|' + word + '|') != std::string::npos) return world.FindVerb(verb.name);
    }
  }
  return CompassDirection(word) ? world.FindVerb("go") : nullptr;
}

}  // namespace

Answer Help(const CommandIntent& intent, const EntityContext& self) {
  std::vector<std::string> lines;
  if (intent.words.empty()) {
    for (const Verb& verb : self.world.verbs()) {
      if (!verb.help.empty()) lines.push_back(fmt::format("{:<10} {}", verb.name, verb.help));
    }
    lines.emplace_back(
        R"(Name a thing by any of its words: "loaf", "crusty", "second loaf", "all".)");
    lines.emplace_back(R"("help take" shows the ways to type that verb.)");
  } else if (const Verb* verb = VerbCalled(self.world, Lowercase(intent.words))) {
    lines.emplace_back(verb->help);
    for (const Verb& row : self.world.verbs()) {
      if (row.name != verb->name) continue;
      for (const std::string_view form : row.forms) lines.push_back(fmt::format("  {}", form));
    }
  } else {
    return Refuse(v1::OUTCOME_UNKNOWN_VERB, R"(There is no such verb. "help" lists them.)");
  }
  return {v1::OUTCOME_OK, fmt::to_string(fmt::join(lines, "\n"))};
}

}  // namespace umwelt::verbs
