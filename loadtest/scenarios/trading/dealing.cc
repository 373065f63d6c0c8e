#include "loadtest/scenarios/trading/dealing.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr auto kDealersGoods =
    std::to_array<std::pair<const char*, uint64_t>>({{"gold", 1500}, {"gem", 12}});

}  // namespace

std::string ChooseDeal(std::string_view dealer, Random& random) {
  const char* other = kDealers.at(random.Below(kDealers.size()));
  const uint64_t amount = 2 + random.Below(20);
  const std::vector<std::string> deals = {
      "tally",
      fmt::format("post {} ducats to {}", amount, other),
      fmt::format("post gem to {}", other),
      "auction gem for 2",
      dealer == kDealers.front() ? "guild found Ravens" : "guild accept",
      fmt::format("guild invite {}", other),
      fmt::format("guild deposit {} ducats", amount),
      fmt::format("guild withdraw {} gold", 3 * amount),
      fmt::format("delve {}", amount % 3),
      "surface"};
  return deals[random.Below(deals.size())];
}

std::vector<std::string> CheckGoods(std::span<const v1::Row> rows) {
  std::vector<std::string> findings;
  for (const auto& [kind, opening] : kDealersGoods) {
    uint64_t total = 0;
    for (const v1::Row& row : rows) {
      if (row.state().kind() == kind) total += std::max<uint64_t>(1, row.state().count());
    }
    if (total != opening)
      findings.push_back(
          fmt::format("the world has {} of {}, in place of {}", total, kind, opening));
  }
  return findings;
}

std::vector<std::string> CheckTallies(std::span<const v1::Row> rows) {
  std::vector<std::string> findings;
  for (const v1::Row& row : rows) {
    std::map<std::string, double> numbers;
    for (const v1::Property& property : row.state().script().properties())
      numbers[property.name()] = property.number();
    if (numbers["tallied"] == numbers["echoed"]) continue;
    findings.push_back(fmt::format("the {} has sent {} messages, and {} have come back",
                                   row.state().kind(), numbers["tallied"], numbers["echoed"]));
  }
  return findings;
}

}  // namespace umwelt::load
