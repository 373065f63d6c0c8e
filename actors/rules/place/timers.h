#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "actors/rules/ids.h"

namespace umwelt {

// All of one Place's timers, so that it needs a single alarm. None can be cancelled: each checks,
// when it comes due, that it still has a reason.
class Timers {
 public:
  void At(Time when, std::function<void()> action) { due_.emplace(when, std::move(action)); }

  std::optional<Time> Next() const {
    return due_.empty() ? std::nullopt : std::optional(due_.begin()->first);
  }

  // In order of time, then of setting.
  void Run(Time now) {
    while (!due_.empty() && due_.begin()->first <= now) due_.extract(due_.begin()).mapped()();
  }

 private:
  std::multimap<Time, std::function<void()>> due_;
};

}  // namespace umwelt
