// Linear searches that return a pointer to the first match, or null.
#pragma once

#include <algorithm>

namespace umwelt {

const auto* FindIf(const auto& range, auto predicate) {
  const auto found = std::ranges::find_if(range, predicate);
  return found == range.end() ? nullptr : &*found;
}

const auto* FindBy(const auto& range, const auto& value, auto projection) {
  const auto found = std::ranges::find(range, value, projection);
  return found == range.end() ? nullptr : &*found;
}

}  // namespace umwelt
