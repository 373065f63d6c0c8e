// Puts scripts' faults and prints in the log, without letting one line of Lua flood it.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "actors/rules/core/script_note.h"

namespace umwelt {

// "error", "instructions", "memory" or "refused". Empty for a print.
std::string_view FaultLabel(const ScriptNote& note);

// Safe to call from any thread.
class ScriptLog {
 public:
  using Clock = std::chrono::steady_clock;

  // In each period, one line of Lua logs at most one fault, or so many prints.
  static constexpr std::chrono::seconds kPeriod{10};
  static constexpr uint64_t kPrintsPerPeriod = 100;

  void Write(const ScriptNote& note, Clock::time_point now = Clock::now());

 private:
  struct Period {
    Clock::time_point began;
    uint64_t notes = 0;
    uint64_t unlogged = 0;
  };

  std::mutex mutex_;
  // Keyed by the line, and by whether the note is a fault. Bounded by the scripts' length.
  std::map<std::pair<std::string, bool>, Period> periods_;
};

}  // namespace umwelt
