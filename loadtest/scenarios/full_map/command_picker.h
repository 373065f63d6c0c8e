// Turns the verb that a bot has drawn into a command that makes sense where it stands.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "loadtest/bots/scene.h"
#include "loadtest/scenarios/full_map/verb_mix.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt::load {

struct PickedCommand {
  BotVerb verb;
  v1::Command command;
};

// Shared by all the bots, so that they learn together what cannot be picked up.
class CommandPicker {
 public:
  CommandPicker(std::vector<std::string> topics, uint64_t seed)
      : topics_(std::move(topics)), random_(seed) {}

  // For any verb but `kGo`. A bot with nothing to take drops something, and the other way round,
  // so that the share of commands that need a commit holds. Failing both, it walks.
  PickedCommand Choose(BotVerb verb, const Scene& scene, const v1::Point& extent);

  // No bot will try again to take anything with the same noun.
  void MarkUntakeable(uint64_t thing, const Scene& scene);

 private:
  PickedCommand Say();
  PickedCommand Walk(const Scene& scene, const v1::Point& extent);
  PickedCommand TakeOrDrop(BotVerb verb, const Scene& scene, const v1::Point& extent);
  PickedCommand Ask(const Scene& scene);

  bool IsLoose(const SceneThing& thing) const;
  // A random thing that qualifies, or null.
  template <typename Predicate>
  const SceneThing* Pick(const Scene& scene, Predicate qualifies);

  const std::vector<std::string> topics_;
  Random random_;
  std::set<std::string> untakeable_;
  uint64_t lines_ = 0;
};

}  // namespace umwelt::load
