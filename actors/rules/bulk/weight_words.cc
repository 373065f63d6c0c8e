#include "actors/rules/bulk/weight_words.h"

#include <vector>

#include "actors/rules/language/english.h"

namespace umwelt::bulk {
namespace {

// Of a bearer's capacity.
constexpr double kUnwieldyShare = 1.0 / 3;

}  // namespace

std::string DescribeWeight(const Size& thing, const v1::Bulk& bearer, double heavy) {
  std::vector<std::string> words;
  const double share = thing.kg() / bearer.max_weight().value();
  // Very heavy is from halfway between heavy and too heavy.
  if (share >= heavy) words.emplace_back(share >= (1 + heavy) / 2 ? "very heavy" : "heavy");
  if (thing.length > bearer.longest().value() ||
      thing.m3() > kUnwieldyShare * bearer.capacity().value()) {
    words.emplace_back("unwieldy");
  }
  return ListOf(words);
}

}  // namespace umwelt::bulk
