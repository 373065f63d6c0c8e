#include "loadtest/bots/trader.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace umwelt::bots {

Trader::Trader(Role role, unsigned seed)
    : role_(std::move(role)),
      random_(seed),
      record_{.name = role_.name, .place = role_.ring.front()} {}

std::string Trader::Next(const Things& scene) {
  std::vector<Move> moves = Trades(scene);
  // About a third of the time, however much there is to trade.
  if (role_.ring.size() > 1) {
    moves.insert(moves.end(), 1 + moves.size() / 2, {Move::Kind::kStep, "go east"});
  }
  if (role_.talks || moves.empty()) moves.push_back({Move::Kind::kRemark, "say Fine wares!"});
  asked_ = moves[random_() % moves.size()];
  return asked_.line;
}

std::vector<Trader::Move> Trader::Trades(const Things& scene) const {
  uint64_t self = 0;
  std::set<std::string> partners;
  for (const auto& [handle, thing] : scene) {
    if (thing.self()) self = handle;
    if (thing.self() || thing.has_through()) continue;
    if (std::ranges::count(role_.partners, thing.noun()) > 0) partners.insert(thing.noun());
  }
  std::vector<Move> moves;
  for (const auto& [handle, thing] : scene) {
    const std::string& ware = thing.noun();
    if (thing.has_through() || std::ranges::count(role_.wares, ware) == 0) continue;
    if (thing.holder() == 0) {
      moves.push_back({Move::Kind::kHandling, "take " + ware, ware, record_.place, role_.name});
    } else if (thing.holder() == self) {
      moves.push_back({Move::Kind::kHandling, "drop " + ware, ware, role_.name, record_.place});
      for (const std::string& partner : partners) {
        const std::string line = fmt::format("give {} to {}", ware, partner);
        moves.push_back({Move::Kind::kGift, line, ware, role_.name, partner});
      }
    }
  }
  return moves;
}

void Trader::Answered(const v1::Result& result) {
  const uint64_t id = result.command_id();
  if (id <= record_.last_hard_id) {
    record_.complaints.push_back(
        fmt::format("lost: {}'s command ids went back to {}, though {} was acknowledged",
                    role_.name, id, record_.last_hard_id));
  }
  if (result.outcome() == v1::OUTCOME_ALREADY_ANSWERED) {
    record_.complaints.push_back(
        fmt::format("lost: {} never got the result of command {}", role_.name, id));
  }
  if (result.outcome() != v1::OUTCOME_OK || asked_.kind == Move::Kind::kRemark) return;

  record_.last_hard_id = id;
  if (asked_.kind == Move::Kind::kStep) {
    record_.place = role_.ring[++record_.steps % role_.ring.size()];
    return;
  }
  --record_.transfers[{asked_.from, asked_.ware}];
  ++record_.transfers[{asked_.to, asked_.ware}];
  if (asked_.kind == Move::Kind::kGift) ++record_.gifts;
}

}  // namespace umwelt::bots
