#include "actors/rules/commands/stack_choice.h"

#include <algorithm>
#include <utility>

#include "actors/rules/bulk/counts.h"

namespace umwelt {
namespace {

uint64_t SeemingCount(const Thing& thing) { return std::max<uint64_t>(1, thing.count); }

// "The second coin" is one of the second stack or, if there are fewer stacks, the second of all.
StackChoice ChooseByOrdinal(std::span<const NameMatch> matches, size_t ordinal, bool whole) {
  const auto one_of = [](const ThingPtr& thing) {
    return StackChoice{{thing}, Portion{{thing->handle}, 1}};
  };
  if (ordinal <= matches.size()) {
    const ThingPtr& thing = matches[ordinal - 1].thing;
    return whole ? StackChoice{{thing}} : one_of(thing);
  }
  uint64_t passed = 0;
  for (const NameMatch& match : whole ? matches.first(0) : matches) {
    passed += SeemingCount(*match.thing);
    if (passed >= ordinal) return one_of(match.thing);
  }
  return {};
}

StackChoice ChooseFromOne(std::span<const NameMatch> matches, uint64_t count) {
  auto found = std::ranges::find_if(
      matches, [&](const NameMatch& match) { return SeemingCount(*match.thing) >= count; });
  if (found == matches.end())
    found = std::ranges::find_if(matches,
                                 [](const NameMatch& match) { return match.thing->estimated; });
  if (found == matches.end()) return {};
  return {{found->thing}, Portion{{found->thing->handle}, count}};
}

// Takes stacks until they are sure to have enough.
StackChoice ChooseFromSeveral(std::span<const NameMatch> matches, uint64_t count, bool in_list) {
  std::vector<ThingPtr> things;
  Portion portion{.count = count};
  uint64_t sure = 0;
  for (const NameMatch& match : matches) {
    if (sure >= count && !in_list) break;
    const Thing& thing = *match.thing;
    sure += thing.estimated ? LeastBehind(thing.count) : SeemingCount(thing);
    things.push_back(match.thing);
    portion.from.push_back(thing.handle);
  }
  if (sure < count && std::ranges::none_of(things, &Thing::estimated)) return {};
  return {std::move(things), std::move(portion)};
}

}  // namespace

StackChoice ChooseFromStacks(std::span<const NameMatch> matches, const Selector& selector,
                             bool many, bool in_list) {
  const bool whole = selector.amount != Selector::Amount::kNumber &&
                     std::ranges::any_of(matches, &NameMatch::plural);
  if (selector.count == 1 && selector.picks_by_position())
    return ChooseByOrdinal(matches, selector.last ? matches.size() : selector.ordinal, whole);
  if (whole || selector.amount == Selector::Amount::kAll) return {{matches.front().thing}};

  std::vector<NameMatch> ordered(matches.begin(), matches.end());
  if (selector.last) std::ranges::reverse(ordered);
  // "The second two coins" begin with the second stack, if there is one.
  const size_t first = selector.ordinal > 0 ? std::min(selector.ordinal, ordered.size()) - 1 : 0;
  const auto rest = std::span(ordered).subspan(first);
  return many ? ChooseFromSeveral(rest, selector.count, in_list)
              : ChooseFromOne(rest, selector.count);
}

}  // namespace umwelt
