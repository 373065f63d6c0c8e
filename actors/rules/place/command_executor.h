// Accepts or refuses the commands of those in a Place.
#pragma once

#include <map>
#include <optional>

#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/core/verb.h"

namespace umwelt {

class Umpire {
 public:
  // How often an unanswered question to another Place is asked again.
  static constexpr Millis kAskAgain = Millis(250);
  // After this many the command is refused, unless the question may have made a hard change.
  static constexpr int kMaxAsks = 60;

  Umpire(Site& site, Travel& travel) : site_(site), travel_(travel) {}

  void Perform(const Act& act) { Perform(act, nullptr); }

  // Another Place has answered a question.
  void Answered(const v1::PlaceMessage& reply);

 private:
  struct Question {
    Act act;
    v1::PlaceMessage message;
    int asks = 0;
  };

  void Perform(const Act& act, const v1::PlaceMessage* reply);
  Verdict Judge(Entity& actor, const Act& act, const v1::PlaceMessage* reply);
  Verdict JudgeOne(Deed deed, const Operand* object) const;
  std::optional<Answer> CheckClaim(const Entity& actor, const Act& act);
  void Conclude(Entity& actor, const Act& act, const v1::Result& result, bool hard);
  void Ask(Entity& actor, const Act& act, v1::PlaceMessage message);
  void KeepAsking(EntityId actor, uint64_t command_id);
  void GiveUp(const Act& act);

  Site& site_;
  Travel& travel_;
  std::map<EntityId, Question> questions_;
};

}  // namespace umwelt
