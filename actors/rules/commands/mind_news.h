// What a brain has for its Place besides a command. It takes no turn, and is never refused.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/mind.pb.h"

namespace umwelt {

// The words of the plainest sign.
inline constexpr std::string_view kGlance = "glances at";

// Shows a speaker that the creature has noticed being addressed.
struct Sign {
  Handle to;
  // As for `gesture`.
  std::string_view words;
};

struct MindNews {
  // The brain's actor fills in the subject, and the Place the time and itself.
  std::vector<v1::ChronicleEntry> entries;
  std::vector<Sign> signs;
  // As in EntityState.feeling, if that has changed.
  std::optional<std::string_view> feeling;

  bool empty() const { return entries.empty() && signs.empty() && !feeling; }
};

}  // namespace umwelt
