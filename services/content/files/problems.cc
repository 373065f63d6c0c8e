#include "services/content/files/problems.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr size_t kMaxQuotedBytes = 60;

}  // namespace

std::string FormatLocation(SourceLocation source) {
  if (source.line == 0) return std::string(source.file);
  return fmt::format("{}:{}", source.file, source.line);
}

v1::Problem MakeProblem(SourceLocation source, std::string_view message, std::string_view remedy) {
  // Messages quote the files, and go to terminals and logs.
  v1::Problem problem;
  problem.set_file(Sanitize(source.file));
  problem.set_line(source.line);
  problem.set_message(Sanitize(message));
  problem.set_remedy(Sanitize(remedy));
  return problem;
}

void Problems::Add(SourceLocation source, std::string message, std::string remedy) {
  ++tally_;
  if (full()) {
    overflowed_ = true;
    return;
  }
  found_.emplace(source.file, source.line, std::move(message), std::move(remedy));
}

std::vector<v1::Problem> Problems::List() const {
  std::vector<v1::Problem> list;
  list.reserve(found_.size() + 1);
  for (const auto& [file, line, message, remedy] : found_) {
    list.push_back(MakeProblem({file, line}, message, remedy));
  }
  if (overflowed_) {
    list.push_back(MakeProblem({list.back().file()},
                               fmt::format("only the first {} problems are listed", kMaxProblems),
                               "Put these right, and run again."));
  }
  return list;
}

void Problems::Skip(std::string_view text) {
  // A word at the start of a line counts even without a colon, since that may be the mistake.
  bool starts_line = true;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(":\n{,"), text.size());
    const char stop = end < text.size() ? text[end] : '\n';
    if (stop == ':' || starts_line) {
      std::string key = Sanitize(text.substr(0, end));
      std::erase_if(key, [](char c) { return c == '"' || c == '\''; });
      skipped_keys_.insert(std::move(key));
    }
    starts_line = stop == '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

bool Problems::MayHaveSkipped(std::string_view key) const {
  return skipped_unknown_ || skipped_keys_.contains(key);
}

std::string Quote(std::string_view text) {
  if (text.size() <= kMaxQuotedBytes) return fmt::format("\"{}\"", text);
  return fmt::format("\"{}...\"", text.substr(0, kMaxQuotedBytes));
}

}  // namespace umwelt::content
