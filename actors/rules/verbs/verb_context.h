// What the rule of a verb is given, in a Place or in an entity.
#pragma once

#include <string_view>

#include <fmt/format.h>

#include "actors/rules/commands/command_intent.h"
#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/percept_writer.h"

namespace umwelt {

class PlaceContext;

// An operand, found in its Place.
struct NamedEntity {
  Entity* entity = nullptr;
  std::string_view phrase;

  explicit operator bool() const { return entity != nullptr; }
  Entity* operator->() const { return entity; }
  Entity& operator*() const { return *entity; }
};

// The arguments of a place rule. The operands are present, and in range.
struct VerbContext {
  PlaceContext& place;
  Entity& actor;
  const ResolvedCommand& command;
  NamedEntity object;
  NamedEntity target;
  // Set when the rule is run again after an AskOtherPlace.
  const v1::PlaceMessage* reply = nullptr;
};

// The arguments of an entity rule.
struct EntityContext {
  const World& world;
  Perceiver& senses;
  // Null unless a player is connected.
  PerceptWriter* percept_writer;
  Time now;

  const Scene& scene() const { return *senses.scene(); }
  void Tell(const SenseResults& results) const {
    if (percept_writer != nullptr) percept_writer->WriteDescription(results, now);
  }
};

}  // namespace umwelt

template <>
struct fmt::formatter<umwelt::NamedEntity> : fmt::formatter<std::string_view> {
  auto format(const umwelt::NamedEntity& named, format_context& context) const {
    return formatter<std::string_view>::format(named.phrase, context);
  }
};
