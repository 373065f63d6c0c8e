// The built-in loops, and what a world file can set on each. A new one is a function in this folder
// that gives its LoopSpec, and an entry in loop_table.cc.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace umwelt {

struct Cycle;
class LoopSettings;

struct LoopSetting {
  enum class Type {
    kNumber,    // Zero or more.
    kChance,    // 0 to 1.
    kDuration,  // Stored in seconds. Where the fallback is 0, that means never.
    kLength,    // Stored in metres.
    kSwitch,    // Stored as 0 or 1.
    // These are lists of keys.
    kKinds,
    kTopics,
    kBehaviours,
    // One topic, of which the values are Places.
    kPlaceTopic,
    // A list of spots in a Place.
    kPoints,
    // A verb that takes one thing.
    kVerb,
    // One Place, or `home`.
    kPlace,
  };

  std::string_view name;
  Type type;
  double fallback = 0;
};

struct LoopSpec {
  std::string_view name;
  std::vector<LoopSetting> settings;
  std::function<void(const Cycle&)> (*make)(const LoopSettings&);
  // A script's loop of this name takes its place, as worlds that predate it may have one.
  bool replaceable = false;
};

std::span<const LoopSpec> BuiltInLoops();

LoopSpec NeedsLoop();
LoopSpec RestLoop();
LoopSpec GrowLoop();
LoopSpec SeedLoop();
LoopSpec BreedLoop();
LoopSpec ForageLoop();
LoopSpec HuntLoop();
LoopSpec WanderLoop();
LoopSpec FleeLoop();
LoopSpec SocialiseLoop();
LoopSpec AskLoop();
LoopSpec AnswerLoop();
LoopSpec GossipLoop();
LoopSpec ObeyLoop();
LoopSpec PatrolLoop();
LoopSpec InvestigateLoop();
LoopSpec ChaseLoop();
LoopSpec AvengeLoop();
LoopSpec ReportLoop();
LoopSpec RoutineLoop();
LoopSpec HerdLoop();

}  // namespace umwelt
