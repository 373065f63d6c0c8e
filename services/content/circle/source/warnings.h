// What an import did not carry over, short enough to read.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::circle {

class Warnings {
 public:
  // Something odd, which gets a warning to itself.
  void Add(content::Source source, std::string_view message, std::string_view remedy = "");

  // One more of a sort. The sort gets one warning, at its first, with a count for each `variety`.
  void Count(content::Source source, const std::string& sort, std::string_view variety = "");

  // The sorts, then the oddities.
  std::vector<v1::Problem> List() const;

 private:
  struct Sort {
    v1::Problem first;
    std::map<std::string, int> varieties;
  };

  std::map<std::string, Sort> sorts_;
  std::vector<v1::Problem> oddities_;
};

}  // namespace umwelt::circle
