// All that one seed runs: the machines, the database, the network between them, and the bots.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "loadtest/simulator/bots/bot.h"
#include "loadtest/simulator/cluster/machine.h"

namespace umwelt::sim {

struct Deployment {
  // The nodes' hosts come first.
  static constexpr int kMaxNodes = 7;
  static constexpr int kDatabaseHost = kMaxNodes;
  static constexpr int kPlayersHost = kMaxNodes + 1;

  // The seed picks the number of nodes, their settings and the bots' habits. For `watcher`, see
  // Timeline.
  Deployment(uint64_t seed, const v1::World& world,
             std::function<void(const std::string&)> watcher);

  bool has_dealers() const { return site.files.hosts() > 0; }
  bool has_moor() const { return !site.files.landscapes().empty(); }
  // Those that are not in instances.
  std::vector<std::string> PlaceKeys() const;
  Machine& AnyMachine() { return machines[scheduler.random().Below(machines.size())]; }

  Scheduler scheduler;
  Timeline timeline;
  Model model;
  Network network;
  DatabaseHost database{network, kDatabaseHost, timeline, model};
  Site site;
  std::deque<Machine> machines;
  std::deque<Bot> bots;
};

}  // namespace umwelt::sim
