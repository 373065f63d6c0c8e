// What is fuzzed. docs/architecture.md says how to run it.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "actors/rules/core/random.h"

namespace umwelt::fuzz {

// Every input is lines of text, so that a finding can be read, and cut down by hand.
struct Target {
  std::string_view name;
  // Aborts on a finding. Returns whether the input was valid enough to reach the actors.
  bool (*run)(std::string_view input);
  std::vector<std::string> (*seeds)();
  // Adds something well formed, which changes of bytes and words would seldom hit on.
  std::string (*extend)(std::string_view input, Random& random);
};

Target CommandsTarget();
Target AccountsTarget();
Target RequestsTarget();
Target WorldsTarget();
Target CircleTarget();
Target TiledTarget();

inline std::vector<Target> Targets() {
  return {CommandsTarget(), AccountsTarget(), RequestsTarget(),
          WorldsTarget(),   CircleTarget(),   TiledTarget()};
}

template <typename... Parts>
[[noreturn]] void Fail(fmt::format_string<Parts...> finding, Parts&&... parts) {
  fmt::print(stderr, "finding: {}\n", fmt::format(finding, std::forward<Parts>(parts)...));
  std::abort();
}

template <typename List>
const auto& Pick(const List& list, Random& random) {
  return *(list.begin() + static_cast<int>(random.Below(list.size())));
}

}  // namespace umwelt::fuzz
