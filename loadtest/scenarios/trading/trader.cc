#include "loadtest/scenarios/trading/trader.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "loadtest/scenarios/trading/dealing.h"

namespace umwelt::load {

Trader::Trader(TraderConfig config, unsigned seed)
    : config_(std::move(config)),
      random_(seed),
      record_{.name = config_.name, .place = config_.ring.front()} {}

std::string Trader::Next(const Scene& scene) {
  if (config_.deals) {
    Random random(random_());
    return ChooseDeal(config_.name, random);
  }
  std::vector<Choice> choices = Trades(scene);
  // About a third of the time, however much there is to trade.
  if (config_.ring.size() > 1) {
    choices.insert(choices.end(), 1 + choices.size() / 2, {Choice::Kind::kStep, "go east"});
  }
  if (config_.talks || choices.empty()) choices.push_back({Choice::Kind::kSay, "say Fine wares!"});
  last_choice_ = choices[random_() % choices.size()];
  return last_choice_.line;
}

std::vector<Trader::Choice> Trader::Trades(const Scene& scene) const {
  std::set<std::string> partners;
  for (const SceneThing& thing : scene.things()) {
    if (!thing.remote && std::ranges::count(config_.partners, thing.noun) > 0)
      partners.insert(thing.noun);
  }
  std::vector<Choice> choices;
  for (const SceneThing& thing : scene.things()) {
    const std::string& ware = thing.noun;
    if (thing.remote || std::ranges::count(config_.wares, ware) == 0) continue;
    if (thing.holder == 0) {
      choices.push_back(
          {Choice::Kind::kTransfer, "take " + ware, ware, record_.place, config_.name});
    } else if (thing.holder == scene.self().handle) {
      choices.push_back(
          {Choice::Kind::kTransfer, "drop " + ware, ware, config_.name, record_.place});
      for (const std::string& partner : partners) {
        const std::string line = fmt::format("give {} to {}", ware, partner);
        choices.push_back({Choice::Kind::kTransfer, line, ware, config_.name, partner});
      }
    }
  }
  return choices;
}

void Trader::Answered(const v1::Result& result) {
  const uint64_t id = result.command_id();
  if (id <= record_.last_hard_id) {
    record_.problems.push_back(
        fmt::format("lost: {}'s command ids went back to {}, though {} was acknowledged",
                    config_.name, id, record_.last_hard_id));
  }
  if (result.outcome() == v1::OUTCOME_ALREADY_ANSWERED) {
    record_.problems.push_back(
        fmt::format("lost: {} never got the result of command {}", config_.name, id));
  }
  if (result.outcome() != v1::OUTCOME_OK || last_choice_.kind == Choice::Kind::kSay) return;

  record_.last_hard_id = id;
  if (last_choice_.kind == Choice::Kind::kStep) {
    record_.place = config_.ring[++record_.steps % config_.ring.size()];
    return;
  }
  --record_.transfers[{last_choice_.from, last_choice_.ware}];
  ++record_.transfers[{last_choice_.to, last_choice_.ware}];
}

}  // namespace umwelt::load
