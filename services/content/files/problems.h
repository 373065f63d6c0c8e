// What is wrong with a set of files, gathered so that one run reports all of it.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "umwelt/v1/report.pb.h"

namespace umwelt::content {

inline constexpr size_t kMaxProblems = 1000;

// A line of a file, from 1, or with 0 the whole file.
struct Source {
  std::string_view file;
  int line = 0;
};

// "file:line".
std::string Cite(Source source);

v1::Problem MakeProblem(Source source, std::string_view message, std::string_view remedy);

class Problems {
 public:
  // A problem that is found twice, as one in a kind is for each heir, is listed once.
  void Add(Source source, std::string message, std::string remedy);

  // Rises with every Add, repeats included.
  size_t tally() const { return tally_; }
  bool full() const { return found_.size() >= kMaxProblems; }

  // By file, then line.
  std::vector<v1::Problem> List() const;

  // Notes text that had to be passed over. Whatever it seems to define is not missed elsewhere, so
  // that one mistake is not reported as many.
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
