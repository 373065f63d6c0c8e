// What a bot in a full map does, and how often.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "actors/rules/core/random.h"

namespace umwelt::load {

// `kWalk` stays within a Place, and `kGo` takes an exit.
enum class BotVerb : uint8_t { kLook, kSay, kWalk, kGo, kTake, kDrop, kAsk };

const char* VerbName(BotVerb verb);

class VerbMix {
 public:
  static constexpr int kMaxWeight = 1000;

  // "look=3,say=1".
  static absl::StatusOr<VerbMix> Parse(std::string_view text);
  std::string ToString() const;

  BotVerb Draw(Random& random) const;

 private:
  // In the order of BotVerb. Each `go` makes a neighbour go the other way, which doubles its share.
  std::array<int, 7> weights_ = {20, 25, 15, 10, 10, 10, 10};
};

}  // namespace umwelt::load
