#include "actors/rules/core/verb.h"

#include <algorithm>

#include "actors/rules/core/find.h"

namespace umwelt {

bool Verb::Takes(Part part, bool words) const {
  return std::ranges::any_of(forms, [&](std::string_view form) {
    const auto has = [&](std::string_view slot) {
      return form.find(slot) != std::string_view::npos;
    };
    const int slots = int{part != Part::kNone} + int{words};
    return std::ranges::count(form, '<') == slots && has("<words>") == words &&
           (part == Part::kNone || has(part == Part::kObject ? "<thing" : "<target>"));
  });
}

const Verb* FindVerb(std::span<const Verb> verbs, std::string_view name) {
  return FindBy(verbs, name, &Verb::name);
}

void ListVerb(const Verb& verb, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list) {
  if (verb.forms.empty() || verb.brain_only || verb.secret) return;
  const auto listed = std::ranges::find(list, verb.name, &v1::VerbInfo::name);
  v1::VerbInfo& info = listed != list.end() ? *listed : *list.Add();
  info.set_name(std::string(verb.name));
  if (!verb.help.empty()) info.set_help(std::string(verb.help));
  for (const std::string_view form : verb.forms) info.add_forms(std::string(form));
}

}  // namespace umwelt
