#include "loadtest/scenarios/full_map/map_coverage.h"

#include <algorithm>
#include <map>
#include <utility>

namespace umwelt::load {

MapCoverage::MapCoverage(const v1::SurveyResponse& survey, int bots)
    : survey_(survey), places_(survey.places_size()), bots_(bots) {
  std::map<std::string, int> numbers;
  for (int place = 0; place < survey.places_size(); ++place) {
    numbers[survey.places(place).key()] = place;
  }
  for (int place = 0; place < survey.places_size(); ++place) {
    std::vector<Exit>& exits = places_[place].exits;
    for (const auto& [direction, key] : survey.places(place).exits()) {
      const auto to = numbers.find(key);
      if (to != numbers.end() && to->second != place) exits.push_back({direction, to->second});
    }
    std::ranges::sort(exits, {}, &Exit::direction);
  }
  for (int bot = 0; bot < bots; ++bot) {
    bots_[bot].assigned = static_cast<int>(int64_t{bot} * survey.places_size() / bots);
    places_[bots_[bot].assigned].assigned.push_back(bot);
  }
}

std::vector<MapCoverage::Step> MapCoverage::PlanMove(int bot, Random& random,
                                                     const std::function<bool(int)>& is_willing,
                                                     const IsFar& is_far) {
  const int from = bots_[bot].assigned;
  std::vector<Exit>& exits = places_[from].exits;
  if (!free(bot) || exits.empty()) return {};
  const size_t first = random.Below(exits.size());
  for (size_t i = 0; i < exits.size(); ++i) {
    Exit& exit = exits[(first + i) % exits.size()];
    if (exit.blocked || is_far({bot, exit.direction})) continue;
    const std::vector<int>& beyond = places_[exit.to].assigned;
    // While a bot is moving to or from a Place, a refusal could still change that Place's count.
    const auto is_steady = [this](int place) {
      return std::ssize(places_[place].assigned) == places_[place].present;
    };
    if (beyond.size() < places_[from].assigned.size() && is_steady(from) && is_steady(exit.to)) {
      return {StartMove(bot, exit, kNobody)};
    }
    Exit* back = ExitBetween(exit.to, from);
    if (back == nullptr) continue;
    const auto found = std::ranges::find_if(beyond, [&](int other) {
      return free(other) && is_willing(other) && !is_far({other, back->direction});
    });
    if (found == beyond.end()) continue;
    const int partner = *found;
    return {StartMove(bot, exit, partner), StartMove(partner, *back, bot)};
  }
  return {};
}

std::optional<int> MapCoverage::FinishMove(int bot, bool moved) {
  BotState& state = bots_[bot];
  state.exit = nullptr;
  if (moved) Move(bot, state.assigned);
  std::vector<int> movers = {bot};
  if (state.partner != kNobody) {
    if (bots_[state.partner].exit != nullptr) return std::nullopt;
    movers.push_back(state.partner);
  }
  const auto has_moved = [this](int each) { return bots_[each].at == bots_[each].assigned; };
  const bool cancelled = std::ranges::none_of(movers, has_moved);
  std::optional<int> left_behind;
  for (const int each : movers) {
    if (cancelled) Assign(each, bots_[each].at);
    bots_[each].free = has_moved(each);
    if (!has_moved(each)) left_behind = each;
  }
  return left_behind;
}

void MapCoverage::MarkAbsent(int bot) {
  bots_[bot].free = false;
  Move(bot, kNowhere);
}

void MapCoverage::MarkPresent(int bot) {
  bots_[bot].free = true;
  Move(bot, bots_[bot].assigned);
}

MapCoverage::Exit* MapCoverage::ExitBetween(int from, int to) {
  std::vector<Exit>& exits = places_[from].exits;
  const auto found = std::ranges::find_if(
      exits, [to](const Exit& exit) { return exit.to == to && !exit.blocked; });
  return found == exits.end() ? nullptr : &*found;
}

MapCoverage::Step MapCoverage::StartMove(int bot, Exit& exit, int partner) {
  BotState& state = bots_[bot];
  state.free = false;
  state.exit = &exit;
  state.partner = partner;
  Assign(bot, exit.to);
  return {bot, exit.direction};
}

void MapCoverage::Assign(int bot, int place) {
  std::erase(places_[std::exchange(bots_[bot].assigned, place)].assigned, bot);
  places_[place].assigned.push_back(bot);
}

void MapCoverage::Move(int bot, int place) {
  const int from = std::exchange(bots_[bot].at, place);
  if (from != kNowhere && --places_[from].present == 0) --occupied_;
  if (place != kNowhere && places_[place].present++ == 0) ++occupied_;
}

}  // namespace umwelt::load
