// Speech that is out of the world, as a script declares it.
#pragma once

#include <cstddef>
#include <string>

namespace umwelt {

struct ChannelSpec {
  enum class Audience {
    // Every player who has not left it.
    kGlobal,
    // Those who have joined the speaker's group.
    kGroup,
    // The player whom the line names.
    kPrivate,
  };

  std::string name;
  // What a line begins with, in brackets.
  std::string label;
  Audience audience = Audience::kGlobal;
  // How many lines it keeps, for each group.
  size_t history = 0;
};

struct ChannelVerb {
  enum class Use { kSay, kWho, kRecall };

  std::string channel;
  Use use = Use::kSay;
};

inline constexpr size_t kMaxChannels = 32;
inline constexpr size_t kMaxChannelHistory = 200;
inline constexpr int kMaxBlocked = 200;

}  // namespace umwelt
