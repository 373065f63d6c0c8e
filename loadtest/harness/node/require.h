// Drills and benchmarks report every failure by throwing std::runtime_error.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include <absl/status/statusor.h>

#include "loadtest/harness/process.h"

namespace umwelt::load {

inline void Require(bool condition, const std::string& error) {
  if (!condition) throw std::runtime_error(error);
}

template <typename Value>
Value OrThrow(absl::StatusOr<Value> result) {
  Require(result.ok(), std::string(result.status().message()));
  return *std::move(result);
}

inline void Await(const std::string& what, const std::function<bool()>& condition) {
  Require(Eventually(condition), "gave up waiting until " + what);
}

}  // namespace umwelt::load
