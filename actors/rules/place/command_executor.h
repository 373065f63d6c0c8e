// Runs or refuses the commands of the entities in a Place.
#pragma once

#include <map>
#include <optional>

#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/place/borders/borders.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt {

// From a player or a creature's driver, who waits for the commit and may send the command again.
bool IsFromClient(const Entity& actor, const ResolvedCommand& command);

class CommandExecutor {
 public:
  // How often an unanswered question to another Place is sent again.
  static constexpr Millis kRetryInterval = Millis(250);
  // After this many attempts the command is refused, unless the question may have made a hard
  // change.
  static constexpr int kMaxAsks = 60;

  // What a command names may have stepped the other way meanwhile. It is followed this often.
  static constexpr uint32_t kMaxStepsForCommand = 3;

  CommandExecutor(PlaceContext& place, Travel& travel, Borders& borders)
      : place_(place), travel_(travel), borders_(borders) {}

  void Execute(const ResolvedCommand& command) { Execute(command, nullptr); }

  // Answers a quarantined command with an internal error, without running it.
  void Fail(Entity& actor, const ResolvedCommand& command);

  // Another Place has answered a question.
  void OnAnswer(const v1::PlaceMessage& reply);

 private:
  struct Question {
    ResolvedCommand command;
    v1::PlaceMessage message;
    int asks = 0;
  };

  void Execute(const ResolvedCommand& command, const v1::PlaceMessage* reply);
  // Returns whether the actor has gone to another Place, over a border.
  bool StepOverFor(Entity& actor, const ResolvedCommand& command);
  VerbResult RunRule(Entity& actor, const ResolvedCommand& command, const v1::PlaceMessage* reply);
  // `count` is how many of the object are meant, or zero for all.
  VerbResult RunRuleOn(VerbContext context, const Operand* object, uint64_t count = 0) const;
  std::optional<Answer> CheckOpportunity(const Entity& actor, const ResolvedCommand& command);
  void Finish(Entity& actor, const ResolvedCommand& command, const v1::Result& result, bool hard);
  void Ask(Entity& actor, const ResolvedCommand& command, v1::PlaceMessage message);
  void SendQuestion(EntityId actor, uint64_t command_id);

  PlaceContext& place_;
  Travel& travel_;
  Borders& borders_;
  std::map<EntityId, Question> questions_;
};

}  // namespace umwelt
