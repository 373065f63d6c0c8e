#include <optional>

#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

std::optional<v1::Units> ParseUnits(const std::string& words) {
  const std::string word = Lowercase(words);
  if (word == "metric") return v1::UNITS_UNSPECIFIED;
  return word == "imperial" ? std::optional(v1::UNITS_IMPERIAL) : std::nullopt;
}

}  // namespace

VerbResult StoreUnits(const VerbContext& context) {
  if (!context.actor.player()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "Only players have units.");
  v1::CharacterState& character = *context.actor.state.mutable_character();
  if (!context.command.words.empty()) {
    const std::optional<v1::Units> units = ParseUnits(context.command.words);
    if (!units) return Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "units metric" or "units imperial".)");
    character.set_units(*units);
    context.place.MarkDirty(context.actor.id, Durability::kHard);
  }
  return Answer{v1::OUTCOME_OK,
                fmt::format("Your units are {}.",
                            character.units() == v1::UNITS_IMPERIAL ? "imperial" : "metric")};
}

Answer AdoptUnits(const CommandIntent& intent, const EntityContext& self) {
  if (const auto units = ParseUnits(intent.words)) self.senses.SetUnits(*units);
  return {};
}

}  // namespace umwelt::verbs
