#include <algorithm>

#include "actors/rules/entity/inhabitant.h"
#include "actors/rules/entity/intent.h"
#include "actors/rules/entity/naming.h"
#include "actors/rules/language/prose.h"
#include "actors/rules/verbs/rules.h"

namespace umwelt::verbs {
namespace {

std::string LookToward(const Scene& scene, const std::string& word) {
  const std::string direction(CompassDirection(word).value_or(word));
  if (const Way* way = scene.FindWay(direction)) return DescribeWay(*way);
  const v1::Detail* detail = FindDetail(scene, direction);
  return detail != nullptr ? detail->description() : "You find nothing of note that way.";
}

// By its name, or by any word that one of its forms begins with.
const Verb* VerbCalled(const std::string& word) {
  if (const Verb* verb = FindVerb(word); verb != nullptr && !verb->forms.empty()) return verb;
  for (const Verb& verb : Verbs()) {
    for (const std::string_view form : verb.forms) {
      const std::string choices = fmt::format("|{}|", form.substr(0, form.find(' ')));
      if (choices.find('|' + word + '|') != std::string::npos) return &verb;
    }
  }
  return CompassDirection(word) ? FindVerb("go") : nullptr;
}

}  // namespace

Answer Look(const Intent& intent, const Self& self) {
  const bool around = intent.objects.empty() && intent.words.empty();
  if (around) self.senses.Observe(self.now);
  if (self.reporter == nullptr) return {};

  const Scene& scene = *self.senses.scene();
  if (around) {
    self.reporter->View(scene, self.now);
  } else if (!intent.objects.empty()) {
    const Thing& thing = *intent.objects.front();
    self.reporter->Describe(scene, &thing, thing.kind != nullptr ? thing.kind->description() : "",
                            DescribeThing(scene, thing), self.now);
  } else {
    const std::string prose =
        intent.detail != nullptr ? intent.detail->description() : LookToward(scene, intent.words);
    self.reporter->Describe(scene, nullptr, prose, prose, self.now);
  }
  return {};
}

Answer Inventory(const Intent& /*intent*/, const Self& self) {
  const Scene& scene = *self.senses.scene();
  if (self.reporter != nullptr) {
    self.reporter->Describe(scene, scene.self.get(), "", DescribeBelongings(scene), self.now);
  }
  return {};
}

Answer Help(const Intent& intent, const Self& /*self*/) {
  std::vector<std::string> lines;
  if (intent.words.empty()) {
    for (const Verb& verb : Verbs()) {
      if (!verb.forms.empty()) lines.push_back(fmt::format("{:<11}{}", verb.name, verb.help));
    }
    lines.emplace_back(
        R"(Name a thing by any of its words: "loaf", "crusty", "second loaf", "all".)");
    lines.emplace_back(R"("help take" shows the ways to type that verb.)");
  } else if (const Verb* verb = VerbCalled(Lowercase(intent.words))) {
    lines.emplace_back(verb->help);
    for (const std::string_view form : verb->forms) lines.push_back(fmt::format("  {}", form));
  } else {
    return Refuse(v1::OUTCOME_UNKNOWN_VERB, R"(There is no such verb. "help" lists them.)");
  }
  return {v1::OUTCOME_OK, fmt::to_string(fmt::join(lines, "\n"))};
}

}  // namespace umwelt::verbs
