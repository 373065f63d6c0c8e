#include "loadtest/swarm/cover.h"

#include <algorithm>
#include <map>
#include <utility>

namespace umwelt::load {

Cover::Cover(const v1::SurveyResponse& survey, int bots)
    : survey_(survey), spots_(survey.places_size()), members_(bots) {
  std::map<std::string, int> numbers;
  for (int place = 0; place < survey.places_size(); ++place) {
    numbers[survey.places(place).key()] = place;
  }
  for (int place = 0; place < survey.places_size(); ++place) {
    std::vector<Way>& ways = spots_[place].ways;
    for (const auto& [direction, key] : survey.places(place).exits()) {
      const auto to = numbers.find(key);
      if (to != numbers.end() && to->second != place) ways.push_back({direction, to->second});
    }
    std::ranges::sort(ways, {}, &Way::direction);
  }
  for (int bot = 0; bot < bots; ++bot) {
    members_[bot].post = static_cast<int>(int64_t{bot} * survey.places_size() / bots);
    spots_[members_[bot].post].posted.push_back(bot);
  }
}

std::vector<Cover::Step> Cover::Depart(int bot, Random& random,
                                       const std::function<bool(int)>& is_willing) {
  const int from = members_[bot].post;
  std::vector<Way>& ways = spots_[from].ways;
  if (!free(bot) || ways.empty()) return {};
  const size_t first = random.Below(ways.size());
  for (size_t i = 0; i < ways.size(); ++i) {
    Way& way = ways[(first + i) % ways.size()];
    if (way.barred) continue;
    const std::vector<int>& beyond = spots_[way.to].posted;
    // Were one of them still on its way, a refusal might bring it back, or take it away.
    const auto is_steady = [this](int place) {
      return std::ssize(spots_[place].posted) == spots_[place].present;
    };
    if (beyond.size() < spots_[from].posted.size() && is_steady(from) && is_steady(way.to)) {
      return {SetOff(bot, way, kNobody)};
    }
    Way* back = WayBetween(way.to, from);
    const auto found =
        std::ranges::find_if(beyond, [&](int other) { return free(other) && is_willing(other); });
    if (back == nullptr || found == beyond.end()) continue;
    const int partner = *found;
    return {SetOff(bot, way, partner), SetOff(partner, *back, bot)};
  }
  return {};
}

std::optional<int> Cover::Conclude(int bot, bool moved) {
  Member& member = members_[bot];
  member.way = nullptr;
  if (moved) Move(bot, member.post);
  std::vector<int> party = {bot};
  if (member.partner != kNobody) {
    if (members_[member.partner].way != nullptr) return std::nullopt;
    party.push_back(member.partner);
  }
  const auto has_moved = [this](int each) { return members_[each].at == members_[each].post; };
  const bool called_off = std::ranges::none_of(party, has_moved);
  std::optional<int> left_behind;
  for (const int each : party) {
    if (called_off) Post(each, members_[each].at);
    members_[each].free = has_moved(each);
    if (!has_moved(each)) left_behind = each;
  }
  return left_behind;
}

void Cover::Absent(int bot) {
  members_[bot].free = false;
  Move(bot, kNowhere);
}

void Cover::Return(int bot) {
  members_[bot].free = true;
  Move(bot, members_[bot].post);
}

Cover::Way* Cover::WayBetween(int from, int to) {
  std::vector<Way>& ways = spots_[from].ways;
  const auto found =
      std::ranges::find_if(ways, [to](const Way& way) { return way.to == to && !way.barred; });
  return found == ways.end() ? nullptr : &*found;
}

Cover::Step Cover::SetOff(int bot, Way& way, int partner) {
  Member& member = members_[bot];
  member.free = false;
  member.way = &way;
  member.partner = partner;
  Post(bot, way.to);
  return {bot, way.direction};
}

void Cover::Post(int bot, int place) {
  std::erase(spots_[std::exchange(members_[bot].post, place)].posted, bot);
  spots_[place].posted.push_back(bot);
}

void Cover::Move(int bot, int place) {
  const int from = std::exchange(members_[bot].at, place);
  if (from != kNowhere && --spots_[from].present == 0) --occupied_;
  if (place != kNowhere && spots_[place].present++ == 0) ++occupied_;
}

}  // namespace umwelt::load
