#include "loadtest/swarm/deeds.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr auto kDeedVerbs = std::to_array({"look", "say", "walk", "go", "take", "drop", "ask"});

}  // namespace

const char* VerbOf(Deed deed) { return kDeedVerbs[static_cast<size_t>(deed)]; }

absl::StatusOr<DeedMix> DeedMix::Parse(std::string_view text) {
  DeedMix mix;
  mix.weights_ = {};
  const std::vector<std::string> entries = absl::StrSplit(std::string(text), ',');
  for (const std::string& entry : entries) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    const auto* verb = std::ranges::find(kDeedVerbs, parts.first);
    int weight = 0;
    if (verb == kDeedVerbs.end() || !absl::SimpleAtoi(parts.second, &weight) || weight < 0 ||
        weight > kMaxWeight) {
      return absl::InvalidArgumentError(
          fmt::format("\"{}\" is not VERB=WEIGHT, with a weight from 0 to {} and one of: {}", entry,
                      kMaxWeight, fmt::join(kDeedVerbs, ", ")));
    }
    mix.weights_[verb - kDeedVerbs.begin()] = weight;
  }
  if (std::ranges::max(mix.weights_) > 0) return mix;
  return absl::InvalidArgumentError("some verb must have a weight above 0");
}

std::string DeedMix::ToString() const {
  std::string text;
  for (size_t i = 0; i < weights_.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : ",", kDeedVerbs[i], weights_[i]);
  }
  return text;
}

Deed DeedMix::Draw(Random& random) const {
  auto left = static_cast<int>(random.Below(std::accumulate(weights_.begin(), weights_.end(), 0)));
  size_t drawn = 0;
  while (left >= weights_[drawn]) left -= weights_[drawn++];
  return static_cast<Deed>(drawn);
}

}  // namespace umwelt::load
