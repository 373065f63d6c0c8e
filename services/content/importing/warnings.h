// What an import did not carry over, short enough to read.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt {

class Warnings {
 public:
  // Adds a warning that is listed on its own.
  void Add(content::SourceLocation source, std::string_view message, std::string_view remedy = "");

  // Counts a common warning. Each `message` is listed once, at its first location, with a count for
  // each `variety`.
  void Count(content::SourceLocation source, const std::string& message,
             std::string_view variety = "");

  // The counted warnings, then the single ones.
  std::vector<v1::Problem> List() const;

 private:
  struct Counted {
    v1::Problem first;
    std::map<std::string, int> varieties;
  };

  std::map<std::string, Counted> counted_;
  std::vector<v1::Problem> single_;
};

}  // namespace umwelt
