#include "actors/rules/rulebook.h"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/scripting/mind_api.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt {
namespace {

Loop MakeUnconditionalLoop(const World& world, const v1::LoopPlan& plan, size_t variant) {
  const auto* script =
      world.scripts() != nullptr ? world.scripts()->FindLoop(plan.name()) : nullptr;
  if (script != nullptr) return scripting::MakeScriptedLoop(*script, plan);
  const auto spec = std::ranges::find(BuiltInLoops(), plan.name(), &LoopSpec::name);
  if (spec == BuiltInLoops().end()) throw std::out_of_range("no loop is called " + plan.name());
  return spec->make({world, *spec, plan, variant});
}

Loop MakeLoop(const World& world, const v1::LoopPlan& plan, size_t variant) {
  Loop loop = MakeUnconditionalLoop(world, plan, variant);
  if (plan.condition().empty()) return loop;
  return [&plan, loop = std::move(loop)](const Cycle& cycle) {
    if (Holds(plan.condition(), cycle, nullptr)) loop(cycle);
  };
}

}  // namespace

Rulebook LoadRulebook(const v1::World& content) {
  if (content.scripts().empty()) return {BuiltInVerbs()};
  const auto scripts = std::make_shared<const scripting::Scripts>(content);
  return {scripts->verbs(), scripts, scripts->manifest().channels, scripts->has_letters()};
}

Brain MakeBrain(const World& world, const v1::Kind& kind, const v1::BrainState& state) {
  Brain brain(world, kind, state, scripting::ScriptHolds);
  // Identical plans in the two hemispheres share a variant number.
  std::map<std::string_view, std::vector<std::string>> variants;
  for (const Side side : {Side::kRight, Side::kLeft}) {
    for (const v1::LoopPlan& loop :
         side == Side::kLeft ? kind.brain().left() : kind.brain().right()) {
      std::vector<std::string>& known = variants[loop.name()];
      const std::string plan = loop.SerializeAsString();
      const size_t variant = std::ranges::find(known, plan) - known.begin();
      if (variant == known.size()) known.push_back(plan);
      brain.Add(side, MakeLoop(world, loop, variant + 1));
    }
  }
  return brain;
}

}  // namespace umwelt
