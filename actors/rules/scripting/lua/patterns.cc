#include "actors/rules/scripting/lua/patterns.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

namespace umwelt::scripting {
namespace {

// More than Lua's own recursion limit.
constexpr int kMaxPatternDepth = 256;

// `letter` follows a "%".
bool IsInClass(unsigned char c, unsigned char letter) {
  const auto is = [&](int found) { return (found != 0) != (std::isupper(letter) != 0); };
  switch (std::tolower(letter)) {
      // clang-format off
    case 'a': return is(std::isalpha(c));
    case 'c': return is(std::iscntrl(c));
    case 'd': return is(std::isdigit(c));
    case 'g': return is(std::isgraph(c));
    case 'l': return is(std::islower(c));
    case 'p': return is(std::ispunct(c));
    case 's': return is(std::isspace(c));
    case 'u': return is(std::isupper(c));
    case 'w': return is(std::isalnum(c));
    case 'x': return is(std::isxdigit(c));
    case 'z': return is(int{c == 0});
    default: return c == letter;
      // clang-format on
  }
}

// `item` is ".", a character, "%a" or "[...]".
bool ItemMatches(std::string_view item, unsigned char c) {
  const auto at = [&](size_t i) { return static_cast<unsigned char>(item[i]); };
  if (item[0] == '%') return IsInClass(c, at(1));
  if (item[0] != '[') return item[0] == '.' || at(0) == c;
  const bool inverse = item[1] == '^';
  bool found = false;
  for (size_t i = inverse ? 2 : 1; i + 1 < item.size(); ++i) {
    if (item[i] == '%') {
      found |= IsInClass(c, at(++i));
    } else if (item[i + 1] == '-' && i + 3 < item.size()) {
      found |= at(i) <= c && c <= at(i + 2);
      i += 2;
    } else {
      found |= at(i) == c;
    }
  }
  return found != inverse;
}

class DryRun {
 public:
  // Where a match ends.
  using End = std::optional<size_t>;

  DryRun(std::string_view text, int64_t max_steps) : text_(text), max_steps_(max_steps) {}

  int64_t steps() const { return steps_; }
  // The steps have run out, or the pattern has an error at which Lua will stop too.
  bool stopped() const { return malformed_ || steps_ > max_steps_; }

  End Match(size_t at, std::string_view pattern, int depth = 0) {
    if (depth > kMaxPatternDepth) steps_ = max_steps_ + 1;
    for (++steps_; !stopped(); ++steps_) {
      if (pattern.empty()) return at;
      if (pattern == "$") return at == text_.size() ? End(at) : std::nullopt;
      if (pattern[0] == '(') return Open(at, pattern.substr(1), depth + 1);
      if (pattern[0] == ')') return Close(at, pattern.substr(1), depth + 1);
      if (IsSpecial(pattern)) {
        const End end = Special(at, pattern);
        if (!end) break;
        at = *end;
        continue;
      }
      const std::string_view item = TakeItem(pattern);
      const char count = pattern.empty() ? '\0' : pattern[0];
      if (malformed_) break;
      if (count == '*' || count == '+' || count == '-' || count == '?')
        return Repeat(at, item, count, pattern.substr(1), depth);
      if (!MatchesAt(item, at++)) break;
    }
    return std::nullopt;
  }

 private:
  struct Capture {
    size_t begin;
    End end;
  };

  static bool IsSpecial(std::string_view pattern) {
    return pattern.size() > 1 && pattern[0] == '%' &&
           (pattern[1] == 'b' || pattern[1] == 'f' || (pattern[1] >= '0' && pattern[1] <= '9'));
  }

  std::string_view TakeItem(std::string_view& pattern) {
    size_t size = pattern[0] == '%' ? 2 : 1;
    if (pattern[0] == '[') {
      size += pattern.substr(1).starts_with('^') ? 1 : 0;
      do {
        size += size < pattern.size() && pattern[size] == '%' ? 2 : 1;
      } while (size < pattern.size() && pattern[size] != ']');
      ++size;
    }
    malformed_ |= size > pattern.size();
    const std::string_view item = pattern.substr(0, size);
    pattern.remove_prefix(item.size());
    steps_ += static_cast<int64_t>(item.size() / 8);
    return item;
  }

  bool MatchesAt(std::string_view item, size_t at) {
    steps_ += 1 + static_cast<int64_t>(item.size() / 8);
    return at < text_.size() && !stopped() && ItemMatches(item, text_[at]);
  }

  End Repeat(size_t at, std::string_view item, char count, std::string_view rest, int depth) {
    if (!MatchesAt(item, at)) return count == '+' ? std::nullopt : Match(at, rest, depth + 1);
    if (count == '-') {
      End end;
      while (!(end = Match(at, rest, depth + 1)) && MatchesAt(item, at)) ++at;
      return end;
    }
    size_t last = at + 1;
    while (count != '?' && MatchesAt(item, last)) ++last;
    for (const size_t min_end = count == '+' ? at + 1 : at;; --last) {
      if (const End end = Match(last, rest, depth + 1); end || last == min_end || stopped())
        return end;
    }
  }

  End Open(size_t at, std::string_view rest, int depth) {
    captures_.push_back({at});
    const End end = Match(at, rest, depth);
    captures_.pop_back();
    return end;
  }

  End Close(size_t at, std::string_view rest, int depth) {
    size_t open = captures_.size();
    while (open > 0 && captures_[open - 1].end) --open;
    malformed_ |= open == 0;
    if (malformed_) return std::nullopt;
    captures_[open - 1].end = at;
    const End end = Match(at, rest, depth);
    captures_[open - 1].end.reset();
    return end;
  }

  // Removes "%bxy", "%f[...]" or "%1" from the front of the pattern, and matches it.
  End Special(size_t at, std::string_view& pattern) {
    const char type = pattern[1];
    pattern.remove_prefix(2);
    if (type == 'b') return Balance(at, pattern);
    if (type == 'f') {
      malformed_ |= !pattern.starts_with('[');
      const std::string_view set = malformed_ ? "" : TakeItem(pattern);
      if (malformed_ || ItemMatches(set, at > 0 ? text_[at - 1] : '\0')) return std::nullopt;
      return ItemMatches(set, at < text_.size() ? text_[at] : '\0') ? End(at) : std::nullopt;
    }
    const auto number = static_cast<size_t>(type - '1');
    malformed_ |= number >= captures_.size() || !captures_[number].end;
    if (malformed_) return std::nullopt;
    const auto [begin, end] = captures_[number];
    steps_ += static_cast<int64_t>((*end - begin) / 8);
    const bool repeats = text_.substr(at).starts_with(text_.substr(begin, *end - begin));
    return repeats ? End(at + *end - begin) : std::nullopt;
  }

  End Balance(size_t at, std::string_view& pattern) {
    malformed_ |= pattern.size() < 2;
    if (malformed_ || at == text_.size() || text_[at] != pattern[0]) return std::nullopt;
    for (int open = 1; ++at < text_.size(); ++steps_) {
      open += text_[at] == pattern[1] ? -1 : int{text_[at] == pattern[0]};
      if (open > 0) continue;
      pattern.remove_prefix(2);
      return at + 1;
    }
    return std::nullopt;
  }

  const std::string_view text_;
  const int64_t max_steps_;
  int64_t steps_ = 0;
  bool malformed_ = false;
  std::vector<Capture> captures_;
};

}  // namespace

int64_t StepsToMatch(std::string_view text, std::string_view pattern, bool anchors, Matches matches,
                     int64_t max_steps) {
  const bool anchored = anchors && pattern.starts_with('^');
  if (anchored) pattern.remove_prefix(1);
  DryRun run(text, max_steps);
  for (size_t at = 0; at <= text.size() && !run.stopped();) {
    const DryRun::End end = run.Match(at, pattern);
    if (anchored || (end && matches == Matches::kFirst)) break;
    at = std::max(at + 1, end.value_or(0));
  }
  return run.steps();
}

}  // namespace umwelt::scripting
