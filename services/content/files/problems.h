// What is wrong with a set of files, gathered so that one run reports all of it.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "umwelt/v1/report.pb.h"

namespace umwelt::content {

inline constexpr size_t kMaxProblems = 1000;

// A line of a file, from 1, or with 0 the whole file.
struct SourceLocation {
  std::string_view file;
  int line = 0;
};

// "file:line".
std::string FormatLocation(SourceLocation source);

v1::Problem MakeProblem(SourceLocation source, std::string_view message, std::string_view remedy);

class Problems {
 public:
  // A problem that is found twice, as a kind's is for each of its subkinds, is listed once.
  void Add(SourceLocation source, std::string message, std::string remedy);

  // The number of calls to Add, repeats included.
  size_t count() const { return tally_; }
  bool full() const { return found_.size() >= kMaxProblems; }

  // By file, then line.
  std::vector<v1::Problem> List() const;

  // Records text that could not be read. References to the keys that it seems to define are then
  // not reported, so that one mistake does not cause many problems.
  void Skip(std::string_view text);
  void SkipUnknownText() { skipped_unknown_ = true; }
  bool MayHaveSkipped(std::string_view key) const;
  bool skipped_any() const { return skipped_unknown_ || !skipped_keys_.empty(); }

 private:
  std::set<std::tuple<std::string, int, std::string, std::string>> found_;
  size_t tally_ = 0;
  bool overflowed_ = false;
  std::set<std::string, std::less<>> skipped_keys_;
  bool skipped_unknown_ = false;
};

// In quotes, and cut short if it is long.
std::string Quote(std::string_view text);

}  // namespace umwelt::content
