#include "actors/rules/mind/loops/loop_table.h"

namespace umwelt {

std::span<const LoopSpec> BuiltInLoops() {
  static const std::vector<LoopSpec> kLoops = {
      NeedsLoop(),  WanderLoop(),  ForageLoop(), HuntLoop(),        FleeLoop(),  RestLoop(),
      GrowLoop(),   SeedLoop(),    BreedLoop(),  SocialiseLoop(),   AskLoop(),   AnswerLoop(),
      GossipLoop(), ObeyLoop(),    PatrolLoop(), InvestigateLoop(), ChaseLoop(), AvengeLoop(),
      ReportLoop(), RoutineLoop(), HerdLoop()};
  return kLoops;
}

}  // namespace umwelt
