#include "loadtest/scenarios/full_map/verb_mix.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr auto kVerbNames = std::to_array({"look", "say", "walk", "go", "take", "drop", "ask"});

}  // namespace

const char* VerbName(BotVerb verb) { return kVerbNames[static_cast<size_t>(verb)]; }

absl::StatusOr<VerbMix> VerbMix::Parse(std::string_view text) {
  VerbMix mix;
  mix.weights_ = {};
  const std::vector<std::string> entries = absl::StrSplit(std::string(text), ',');
  for (const std::string& entry : entries) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    const auto* verb = std::ranges::find(kVerbNames, parts.first);
    int weight = 0;
    if (verb == kVerbNames.end() || !absl::SimpleAtoi(parts.second, &weight) || weight < 0 ||
        weight > kMaxWeight) {
      return absl::InvalidArgumentError(
          fmt::format("\"{}\" is not VERB=WEIGHT, with a weight from 0 to {} and one of: {}", entry,
                      kMaxWeight, fmt::join(kVerbNames, ", ")));
    }
    mix.weights_[verb - kVerbNames.begin()] = weight;
  }
  if (std::ranges::max(mix.weights_) > 0) return mix;
  return absl::InvalidArgumentError("some verb must have a weight above 0");
}

std::string VerbMix::ToString() const {
  std::string text;
  for (size_t i = 0; i < weights_.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : ",", kVerbNames[i], weights_[i]);
  }
  return text;
}

BotVerb VerbMix::Draw(Random& random) const {
  auto left = static_cast<int>(random.Below(std::accumulate(weights_.begin(), weights_.end(), 0)));
  size_t drawn = 0;
  while (left >= weights_[drawn]) left -= weights_[drawn++];
  return static_cast<BotVerb>(drawn);
}

}  // namespace umwelt::load
