// The loops that a world file can name, and what it can set on each.
#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace umwelt {

struct Cycle;
class LoopSettings;

struct LoopSetting {
  enum class Type {
    kNumber,    // Zero or more.
    kChance,    // 0 to 1.
    kDuration,  // Stored in seconds.
    kSwitch,    // Stored as 0 or 1.
  };

  std::string_view name;
  Type type;
  double fallback;
};

struct LoopSpec {
  std::string_view name;
  std::span<const LoopSetting> settings;
  std::function<void(const Cycle&)> (*make)(const LoopSettings&);
};

std::span<const LoopSpec> LoopCatalog();

}  // namespace umwelt
