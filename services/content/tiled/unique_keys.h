// Keys that differ by more than their case.
#pragma once

#include <map>
#include <string>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::tiled {

class UniqueKeys {
 public:
  // The key itself if it is new, and otherwise "key-2", "key-3" and so on.
  std::string Take(const std::string& wanted) {
    std::string key = wanted;
    while (!last_number_.emplace(Lowercase(key), 1).second) {
      key = fmt::format("{}-{}", wanted, ++last_number_[Lowercase(wanted)]);
    }
    return key;
  }

 private:
  std::map<std::string, int> last_number_;
};

}  // namespace umwelt::tiled
