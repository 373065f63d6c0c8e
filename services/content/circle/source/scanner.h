// The strings, numbers and flags that CircleMUD's files are made of.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/content/circle/source/records.h"
#include "services/content/files/text_file.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

// After an error, the scanner returns only empty text and zeros until Recover, so that a record's
// parser need not check each step, and each record has at most one problem.
class Scanner {
 public:
  using Words = std::vector<std::string>;

  Scanner(content::Lines lines, std::string_view file, content::Problems& problems,
          Warnings& warnings)
      : lines_(std::move(lines)), file_(file), problems_(problems), warnings_(warnings) {}

  // The location of the last line taken.
  SourceLocation source() const { return {file_, static_cast<int>(next_)}; }
  bool failed() const { return failed_; }
  void Fail(std::string message, std::string remedy);
  // Counts a warning at the last line taken.
  void Warn(const std::string& message, std::string_view variety = "");
  // Goes on to the next record. False if there is none.
  bool Recover();

  // The next line that is not blank or a comment. Empty at the end.
  std::string_view Peek();
  std::string_view TakeLine();
  // The comments passed since the last call.
  std::vector<Extra> TakeComments() { return std::exchange(comments_, {}); }

  // Up to a ~ at the end of a line.
  std::string TakeString();
  // One line, up to any ~.
  std::string TakeName();
  // A line with one of the `sizes` of words, as `shape` shows them. Never fewer than the first.
  // Words beyond the largest size are left out, as tbaMUD leaves them.
  Words TakeWords(std::initializer_list<size_t> sizes, std::string_view shape);
  // The first word of a line that needs no other, such as "S" or "#3001".
  std::string_view TakeMark();

  int ToNumber(std::string_view word);
  Flags ToFlags(std::span<const std::string> fields);

 private:
  content::Lines lines_;
  std::string_view file_;
  content::Problems& problems_;
  Warnings& warnings_;
  size_t next_ = 0;
  bool failed_ = false;
  std::vector<Extra> comments_;
};

std::string_view FirstWord(std::string_view line);

// Whether the line's first word is "#" and a number.
bool BeginsRecord(std::string_view line);

}  // namespace umwelt::circle
