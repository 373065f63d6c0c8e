// The loops that a world file can name, and what it can set on each.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace umwelt {

struct Cycle;
class LoopSettings;

struct LoopSetting {
  enum class Type {
    kNumber,    // Zero or more.
    kChance,    // 0 to 1.
    kDuration,  // Stored in seconds. Where the fallback is 0, that means never.
    kLength,    // Stored in metres.
    kSwitch,    // Stored as 0 or 1.
    // These are lists of keys.
    kKinds,
    kTopics,
    kBehaviours,
    // One topic, of which the values are Places.
    kWhereabouts,
  };

  std::string_view name;
  Type type;
  double fallback = 0;
};

struct LoopSpec {
  std::string_view name;
  std::vector<LoopSetting> settings;
  std::function<void(const Cycle&)> (*make)(const LoopSettings&);
};

std::span<const LoopSpec> LoopCatalog();

}  // namespace umwelt
