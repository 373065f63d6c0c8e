#include "services/content/circle/source/scanner.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::circle {
namespace {

constexpr size_t kBitsInField = 32;
constexpr std::string_view kFlagLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

template <typename T>
bool ParseWhole(std::string_view word, T& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

std::string_view FirstWord(std::string_view line) {
  return line.substr(0, line.find_first_of(" \t"));
}

bool BeginsRecord(std::string_view line) {
  const std::string_view word = FirstWord(line);
  return word.size() > 1 && word[0] == '#' &&
         word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

void Scanner::Fail(std::string message, std::string remedy) {
  if (!failed_) problems_.Add(source(), std::move(message), std::move(remedy));
  failed_ = true;
}

void Scanner::Warn(const std::string& message, std::string_view variety) {
  warnings_.Count(source(), message, variety);
}

bool Scanner::Recover() {
  failed_ = false;
  while (next_ < lines_.size() && !BeginsRecord(lines_[next_])) ++next_;
  return next_ < lines_.size();
}

std::string_view Scanner::Peek() {
  for (; !failed_ && next_ < lines_.size(); ++next_) {
    const std::string_view line = Trim(lines_[next_]);
    if (line.empty()) continue;
    if (line[0] != '*') return line;
    const std::string_view comment =
        Trim(line.substr(std::min(line.find_first_not_of('*'), line.size())));
    if (comment.empty()) continue;
    comments_.push_back(
        {.source = {file_, static_cast<int>(next_) + 1}, .text = std::string(comment)});
  }
  return {};
}

std::string_view Scanner::TakeLine() {
  const std::string_view line = Peek();
  if (line.empty()) {
    Fail("the file ends too soon", "Restore the rest of it. Its last line should be $.");
  } else {
    ++next_;
  }
  return line;
}

std::string Scanner::TakeString() {
  if (failed_) return "";
  std::string text;
  for (size_t i = next_; i < lines_.size(); ++i) {
    text += lines_[i];
    if (lines_[i].ends_with('~')) {
      text.pop_back();
      next_ = i + 1;
      return text;
    }
    text += '\n';
  }
  next_ = std::min(next_ + 1, lines_.size());
  Fail("the text that begins here never ends", "End its last line with ~.");
  return "";
}

std::string Scanner::TakeName() {
  // A name may begin with stars, as a comment does.
  const bool starred = !failed_ && next_ < lines_.size() && lines_[next_].ends_with('~');
  const std::string_view line = starred ? lines_[next_++] : TakeLine();
  const size_t end = line.find('~');
  if (end == std::string_view::npos) Warn("zones' names or builders lack their ~");
  return std::string(line.substr(0, end));
}

std::string_view Scanner::TakeMark() {
  const std::string_view line = TakeLine();
  if (FirstWord(line) != line)
    Warn("words after a record's number or a mark such as S are left out");
  return FirstWord(line);
}

Scanner::Words Scanner::TakeWords(std::initializer_list<size_t> sizes, std::string_view shape) {
  const std::string_view line = TakeLine();
  Words words = SplitWords(line);
  if (const size_t most = std::max(sizes); words.size() > most) {
    Warn(fmt::format("further fields after `{}` are left out", shape));
    words.resize(most);
  }
  if (std::ranges::find(sizes, words.size()) != sizes.end()) return words;
  Fail(fmt::format("expected `{}`, but found {}", shape, content::Quote(line)),
       "Correct this line, or look above it for a text that lacks its ~.");
  words.assign(*sizes.begin(), "0");
  return words;
}

int Scanner::ToNumber(std::string_view word) {
  int number = 0;
  if (ParseWhole(word, number)) return number;
  // Some editors write -1 as an unsigned number, and some builders give a mob more gold than an
  // integer holds.
  if (int64_t wide = 0; ParseWhole(word, wide)) {
    Warn("numbers that need more than 32 bits lose the higher ones");
    return static_cast<int>(wide);
  }
  Fail(fmt::format("{} is not a whole number of a usual size", content::Quote(word)),
       "Correct this line, or look above it for a text that lacks its ~.");
  return 0;
}

Flags Scanner::ToFlags(std::span<const std::string> fields) {
  Flags flags;
  for (size_t i = 0; i < fields.size(); ++i) {
    Flags field;
    if (int64_t number = 0; ParseWhole(fields[i], number)) {
      // A field with its top bit set may have been written as a signed number.
      field = number < 0 ? static_cast<uint32_t>(number) : static_cast<uint64_t>(number);
    } else {
      for (const char letter : fields[i]) {
        if (const size_t bit = kFlagLetters.find(letter); bit != std::string::npos) field.set(bit);
      }
      if (fields[i].find_first_not_of(kFlagLetters) != std::string::npos)
        Warn("of flags that are not one number, only the letters count");
    }
    flags |= field << (i * kBitsInField);
  }
  return flags;
}

}  // namespace umwelt::circle
