#include "loadtest/simulator/deployment.h"

#include <utility>
#include <vector>

namespace umwelt::sim {
namespace {

// As a load balancer would, with the chance that it is out of date.
int ChooseHost(Deployment& deployment) {
  std::vector<int> serving;
  for (const Machine& machine : deployment.machines) {
    if (machine.serving()) serving.push_back(machine.host());
  }
  Random& random = deployment.scheduler.random();
  if (serving.empty() || random.Chance(0.1)) return deployment.AnyMachine().host();
  return serving[random.Below(serving.size())];
}

}  // namespace

Deployment::Deployment(uint64_t seed, const v1::World& world,
                       std::function<void(const std::string&)> watcher)
    : scheduler(seed),
      timeline(scheduler, std::move(watcher)),
      model(timeline, !world.landscapes().empty()),
      network(scheduler, scheduler.RandomSpan(std::chrono::microseconds(100), Millis(5))),
      site{scheduler, network, timeline, database, {}, world} {
  Random& random = scheduler.random();
  site.runtime.threads = 1 + random.Below(2);
  site.runtime.timing.linger = std::chrono::seconds(4);
  const int nodes = 2 + static_cast<int>(random.Below(kMaxNodes - 1));
  for (int host = 0; host < nodes; ++host) machines.emplace_back(site, host);
  Process& players = scheduler.NewProcess("players", kPlayersHost);
  for (const ring::Character& character : ring::kCharacters) {
    if ((character.deals && !has_dealers()) || (character.roves() && !has_moor())) continue;
    const Habits habits{.longest_pause = scheduler.RandomSpan(Millis(200), Millis(2000)),
                        .pipeline = 1 + random.Below(3),
                        .logging_out = random.Chance(0.5) ? random.Between(0, 0.05) : 0};
    Bot& bot = bots.emplace_back(
        character, habits, network, [this] { return ChooseHost(*this); }, model, timeline);
    players.StartThread("bot", [&bot] { bot.Run(); });
  }
}

std::vector<std::string> Deployment::PlaceKeys() const {
  std::vector<std::string> keys(ring::kPlaces.begin(), ring::kPlaces.end());
  if (has_moor()) keys.insert(keys.end(), ring::kMoorPieces.begin(), ring::kMoorPieces.end());
  return keys;
}

}  // namespace umwelt::sim
