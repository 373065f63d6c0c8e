// What one cycle of a brain costs with no loop, with a built-in one, and with the same in Lua.
#include <benchmark/benchmark.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "actors/rules/rulebook.h"
#include "services/content/loader.h"

namespace umwelt {
namespace {

constexpr int kStones = 10;

v1::World LoadField() {
  LoadedWorld loaded = LoadWorld(UMWELT_BENCHMARK_WORLD);
  if (!loaded.problems.empty()) throw std::runtime_error(Describe(loaded.problems.front()));
  return std::move(loaded.world);
}

std::shared_ptr<const Scene> FieldOf(const World& world, const v1::Kind& own, bool wolf) {
  auto scene = std::make_shared<Scene>();
  scene->place = &world.place("field");
  scene->sees = true;
  scene->true_kind = &own;
  scene->ways.push_back({&scene->place->exits(0)});
  const auto add = [&](const v1::Kind& kind) {
    auto thing = std::make_shared<Thing>();
    thing->handle = Handle{scene->things.size() + 1};
    thing->kind = &kind;
    thing->self = &kind == &own;
    thing->motion = Motion::Resting({static_cast<double>(scene->things.size()), 0, 0});
    return scene->things.emplace_back(std::move(thing));
  };
  scene->self = add(own);
  for (int i = 0; i < kStones; ++i) add(world.kind("stone"));
  if (wolf) add(world.kind("wolf"));
  return scene;
}

void BrainCycle(benchmark::State& state, const char* kind, bool wolf) {
  const World world(LoadField(), {{"world", ShardId{1}}}, LoadRulebook);
  Brain brain = MakeBrain(world, world.kind(kind), {});
  const BrainInput input{.scene = FieldOf(world, world.kind(kind), wolf)};
  Random random(1);
  Time now = TimeOf(1);
  for ([[maybe_unused]] auto step : state) {
    const auto decision = brain.Think(input, now += std::chrono::seconds(1), random);
    if (decision->order.has_value() != wolf || !brain.mind().script_notes.empty())
      throw std::logic_error(std::string(kind) + " did not do as it should");
  }
}

BENCHMARK_CAPTURE(BrainCycle, no_loop, "idle", false);
BENCHMARK_CAPTURE(BrainCycle, built_in_watching, "built-in", false);
BENCHMARK_CAPTURE(BrainCycle, scripted_watching, "scripted", false);
BENCHMARK_CAPTURE(BrainCycle, built_in_fleeing, "built-in", true);
BENCHMARK_CAPTURE(BrainCycle, scripted_fleeing, "scripted", true);

}  // namespace
}  // namespace umwelt

BENCHMARK_MAIN();
