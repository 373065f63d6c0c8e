#include "services/content/problems.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr size_t kMaxQuotedBytes = 60;
// No key is as long, and comparing two words takes the square of their length.
constexpr size_t kMaxSlipBytes = 128;

// How many letters must be added, dropped, changed or swapped with a neighbour.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string Cite(Source source) {
  if (source.line == 0) return std::string(source.file);
  return fmt::format("{}:{}", source.file, source.line);
}

v1::Problem MakeProblem(Source source, std::string_view message, std::string_view remedy) {
  // Messages quote the files, and go to terminals and logs.
  v1::Problem problem;
  problem.set_file(Sanitize(source.file));
  problem.set_line(source.line);
  problem.set_message(Sanitize(message));
  problem.set_remedy(Sanitize(remedy));
  return problem;
}

void Problems::Add(Source source, std::string message, std::string remedy) {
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
  // Any word may be a key whose colon is the very thing that is missing, but only at a line's
  // start.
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

std::string_view Nearest(std::string_view word, std::span<const std::string_view> choices) {
  if (word.size() > kMaxSlipBytes) return {};
  const std::string lower = Lowercase(word);
  std::string_view nearest;
  size_t least = std::clamp<size_t>(word.size() / 3, 1, 3) + 1;
  for (const std::string_view choice : choices) {
    if (std::max(choice.size(), lower.size()) - std::min(choice.size(), lower.size()) >= least) {
      continue;
    }
    if (const size_t distance = EditDistance(lower, Lowercase(choice)); distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  return nearest;
}

std::string OfferChoices(std::string_view word, std::span<const std::string_view> choices) {
  const std::string_view nearest = Nearest(word, choices);
  if (!nearest.empty()) return fmt::format("Did you mean {}?", Quote(nearest));
  return fmt::format("Use one of: {}.", fmt::join(choices, ", "));
}

}  // namespace umwelt::content
