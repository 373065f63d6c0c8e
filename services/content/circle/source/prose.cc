#include "services/content/circle/source/prose.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <vector>

#include <absl/strings/str_replace.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"

namespace umwelt::circle {
namespace {

// A line that had room for the next word within this width was ended on purpose.
constexpr size_t kNarrowestWrap = 50;

// How long the colour code at the start of `text` is, or zero.
size_t ColourCodeSize(std::string_view text, std::string_view introducers) {
  if (text.starts_with("\x1B[")) {
    const size_t end = text.find_first_not_of("0123456789;", 2);
    return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
  }
  if (text.size() < 2 || introducers.find(text[0]) == std::string_view::npos || text[1] <= ' ' ||
      text[1] > '~') {
    return 0;
  }
  const size_t close = text.substr(0, sizeof("@[F000]")).find(']');
  return text[1] == '[' && close != std::string_view::npos ? close + 1 : 2;
}

class ColourRemover {
 public:
  ColourRemover(bool tba, Warnings& warnings) : tba_(tba), warnings_(warnings) {}

  void Clean(SourceLocation source, std::initializer_list<std::string*> texts) const {
    for (std::string* text : texts) Clean(source, *text);
  }

  void Clean(std::vector<Extra>& extras) const {
    for (Extra& extra : extras) Clean(extra.source, {&extra.keywords, &extra.text});
  }

 private:
  void Clean(SourceLocation source, std::string& text) const {
    std::string plain;
    bool coloured = false;
    // tbaMUD's editors may save a tab for the @. Such a text also has the code that ends a colour,
    // which one with mere indents lacks.
    const bool tabbed = text.find("\tn") != std::string::npos;
    const std::string_view introducers = !tba_ ? "" : tabbed ? "@\t" : "@";
    for (std::string_view rest = text; !rest.empty();) {
      const bool doubled = tba_ && rest.starts_with("@@");
      const size_t code = doubled ? 0 : ColourCodeSize(rest, introducers);
      coloured |= code > 0;
      if (code == 0) plain += rest[0];
      rest.remove_prefix(doubled ? 2 : std::max<size_t>(code, 1));
    }
    if (coloured) warnings_.Count(source, "colour codes are removed from texts");
    if (RemoveControls(plain)) {
      warnings_.Count(source, "control characters are removed from texts");
    }
    text = std::move(plain);
  }

  bool tba_;
  Warnings& warnings_;
};

bool IsDrawn(std::string_view line) {
  line = Trim(line);
  const auto strokes = std::ranges::count_if(line, [](char c) {
    return std::string_view("|/\\_-=+*#<>^~").find(c) != std::string_view::npos;
  });
  return line.find("    ") != std::string_view::npos ||
         (strokes > 2 && strokes * 3 > std::ssize(line));
}

std::string KeepLayout(const content::Lines& lines) {
  size_t indent = std::string::npos;
  for (const std::string& line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::string text;
  for (const std::string& line : lines) text += line.substr(std::min(indent, line.size())) + '\n';
  return std::string(Trim(text));
}

}  // namespace

void RemoveColours(Records& records, Warnings& warnings) {
  const ColourRemover remover(records.tba, warnings);
  for (auto& [number, room] : records.rooms) {
    remover.Clean(room.source, {&room.name, &room.description});
    remover.Clean(room.extras);
    for (auto& [direction, exit] : room.exits) {
      remover.Clean(exit.source, {&exit.description, &exit.keywords});
    }
  }
  for (auto& [number, mob] : records.mobs) {
    remover.Clean(mob.source, {&mob.keywords, &mob.short_name, &mob.line, &mob.description});
  }
  for (auto& [number, object] : records.objects) {
    remover.Clean(object.source,
                  {&object.keywords, &object.short_name, &object.line, &object.action_text});
    remover.Clean(object.extras);
  }
  for (auto& [number, zone] : records.zones) remover.Clean(zone.source, {&zone.name});
}

std::string Unwrap(std::string_view text) {
  // Any of these would upset the indent of a drawing.
  const content::Lines lines = content::SplitLines(
      absl::StrReplaceAll(std::string(text), {{"\t", " "}, {"\u00A0", " "}, {"\uFEFF", ""}}));
  if (std::ranges::count_if(lines, IsDrawn) > 1) return KeepLayout(lines);

  std::string prose;
  std::string_view last;
  for (const std::string& line : lines) {
    const std::string words = Sanitize(line);
    if (!words.empty() && !prose.empty()) {
      const size_t first_word = std::min(words.find(' '), words.size());
      const bool runs_on = words[0] >= 'a' && words[0] <= 'z';
      const bool breaks =
          last.empty() ||
          (!runs_on && (line.starts_with("  ") || last.size() + first_word < kNarrowestWrap));
      prose += breaks ? '\n' : ' ';
    }
    prose += words;
    last = line;
  }
  return prose;
}

}  // namespace umwelt::circle
