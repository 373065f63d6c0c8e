#include "actors/rules/scripting/lua/patterns.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

namespace umwelt::scripting {
namespace {

// Beyond Lua's own bound on its recursion.
constexpr int kMaxPatternDepth = 256;

// `letter` follows a "%".
bool IsInClass(unsigned char c, unsigned char envelope) {
  const auto is = [&](int found) { return (found != 0) != (std::isupper(envelope) != 0); };
  switch (std::tolower(envelope)) {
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
    default: return c == envelope;
      // clang-format on
  }
}

// `item` is ".", a character, "%a" or "[...]".
bool Admits(std::string_view item, unsigned char c) {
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

  DryRun(std::string_view text, int64_t most) : text_(text), most_(most) {}

  int64_t steps() const { return steps_; }
  // It has gone too far, or met a fault at which Lua will stop too.
  bool over() const { return faulty_ || steps_ > most_; }

  End Match(size_t at, std::string_view pattern, int depth = 0) {
    if (depth > kMaxPatternDepth) steps_ = most_ + 1;
    for (++steps_; !over(); ++steps_) {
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
      if (faulty_) break;
      if (count == '*' || count == '+' || count == '-' || count == '?')
        return Repeat(at, item, count, pattern.substr(1), depth);
      if (!Takes(item, at++)) break;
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
    faulty_ |= size > pattern.size();
    const std::string_view item = pattern.substr(0, size);
    pattern.remove_prefix(item.size());
    steps_ += static_cast<int64_t>(item.size() / 8);
    return item;
  }

  bool Takes(std::string_view item, size_t at) {
    steps_ += 1 + static_cast<int64_t>(item.size() / 8);
    return at < text_.size() && !over() && Admits(item, text_[at]);
  }

  End Repeat(size_t at, std::string_view item, char count, std::string_view rest, int depth) {
    if (!Takes(item, at)) return count == '+' ? std::nullopt : Match(at, rest, depth + 1);
    if (count == '-') {
      End end;
      while (!(end = Match(at, rest, depth + 1)) && Takes(item, at)) ++at;
      return end;
    }
    size_t last = at + 1;
    while (count != '?' && Takes(item, last)) ++last;
    for (const size_t least = count == '+' ? at + 1 : at;; --last) {
      if (const End end = Match(last, rest, depth + 1); end || last == least || over()) return end;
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
    faulty_ |= open == 0;
    if (faulty_) return std::nullopt;
    captures_[open - 1].end = at;
    const End end = Match(at, rest, depth);
    captures_[open - 1].end.reset();
    return end;
  }

  // Takes "%bxy", "%f[...]" or "%1" off the pattern.
  End Special(size_t at, std::string_view& pattern) {
    const char sort = pattern[1];
    pattern.remove_prefix(2);
    if (sort == 'b') return Balance(at, pattern);
    if (sort == 'f') {
      faulty_ |= !pattern.starts_with('[');
      const std::string_view set = faulty_ ? "" : TakeItem(pattern);
      if (faulty_ || Admits(set, at > 0 ? text_[at - 1] : '\0')) return std::nullopt;
      return Admits(set, at < text_.size() ? text_[at] : '\0') ? End(at) : std::nullopt;
    }
    const auto number = static_cast<size_t>(sort - '1');
    faulty_ |= number >= captures_.size() || !captures_[number].end;
    if (faulty_) return std::nullopt;
    const auto [begin, end] = captures_[number];
    steps_ += static_cast<int64_t>((*end - begin) / 8);
    const bool repeats = text_.substr(at).starts_with(text_.substr(begin, *end - begin));
    return repeats ? End(at + *end - begin) : std::nullopt;
  }

  End Balance(size_t at, std::string_view& pattern) {
    faulty_ |= pattern.size() < 2;
    if (faulty_ || at == text_.size() || text_[at] != pattern[0]) return std::nullopt;
    for (int open = 1; ++at < text_.size(); ++steps_) {
      open += text_[at] == pattern[1] ? -1 : int{text_[at] == pattern[0]};
      if (open > 0) continue;
      pattern.remove_prefix(2);
      return at + 1;
    }
    return std::nullopt;
  }

  const std::string_view text_;
  const int64_t most_;
  int64_t steps_ = 0;
  bool faulty_ = false;
  std::vector<Capture> captures_;
};

}  // namespace

int64_t StepsToMatch(std::string_view text, std::string_view pattern, bool anchors, Matches matches,
                     int64_t most) {
  const bool anchored = anchors && pattern.starts_with('^');
  if (anchored) pattern.remove_prefix(1);
  DryRun run(text, most);
  for (size_t at = 0; at <= text.size() && !run.over();) {
    const DryRun::End end = run.Match(at, pattern);
    if (anchored || (end && matches == Matches::kFirst)) break;
    at = std::max(at + 1, end.value_or(0));
  }
  return run.steps();
}

}  // namespace umwelt::scripting
