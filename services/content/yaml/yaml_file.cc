#include "services/content/yaml/yaml_file.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

std::string JoinLines(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  return text;
}

bool HasContent(std::string_view line) { return !line.empty() && !Trim(line).starts_with('#'); }

size_t IndentOf(std::string_view line) { return line.find_first_not_of(' '); }

bool HasTabIndent(std::string_view line) {
  return HasContent(line) && line[IndentOf(line)] == '\t';
}

// Reports and removes what is never valid in YAML, so that the parser finds only other mistakes.
void CheckLine(std::string& line, SourceLocation source, Problems& problems) {
  if (const auto control = RemoveControls(line)) {
    problems.Add(source,
                 fmt::format("this line has the control character U+{:04X}", uint32_t{*control}),
                 "Remove it.");
  }
  if (line.starts_with(kByteOrderMark)) {
    problems.Add(source, "this line begins with a byte order mark, U+FEFF",
                 "Remove it. Only a file's first character can be one.");
    line.erase(0, kByteOrderMark.size());
  }
  if (line.starts_with("```")) {
    problems.Add(source, "this line is a Markdown fence, not YAML", "Remove it.");
    line.clear();
  }
  line.erase(line.find_last_not_of(" \t") + 1);
}

// Reports each run of lines that are indented with tabs. Returns true if there are none.
bool CheckIndents(const Lines& lines, std::string_view file, Problems& problems) {
  bool clean = true;
  bool in_run = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (HasTabIndent(lines[i]) && !in_run) {
      problems.Add({file, static_cast<int>(i) + 1}, "the indent has a tab in it",
                   "Indent with spaces, here and in any such lines that follow.");
      clean = false;
    }
    if (HasContent(lines[i])) in_run = HasTabIndent(lines[i]);
  }
  return clean;
}

// The lines at which the file's top-level keys begin, and the entries directly under them.
std::vector<size_t> FindDefinitions(const Lines& lines) {
  const auto may_begin = [&](size_t i) {
    return HasContent(lines[i]) && !HasTabIndent(lines[i]) &&
           Trim(lines[i]).find_first_of("]}") != 0;
  };
  std::vector<size_t> starts;
  for (size_t top = 0, end = 0; top < lines.size(); top = end) {
    size_t indent = SIZE_MAX;
    for (end = top + 1; end < lines.size(); ++end) {
      if (!may_begin(end)) continue;
      if (IndentOf(lines[end]) == 0) break;
      indent = std::min(indent, IndentOf(lines[end]));
    }
    starts.push_back(top);
    const std::string_view heading = lines[top];
    if (!Trim(heading.substr(0, heading.find(" #"))).ends_with(':')) continue;
    for (size_t i = top + 1; i < end; ++i) {
      if (i == top + 1 || (may_begin(i) && IndentOf(lines[i]) == indent)) starts.push_back(i);
    }
  }
  starts.push_back(lines.size());
  return starts;
}

// Parses each definition alone, which also reports an open bracket near its cause.
void BlankBrokenDefinitions(Lines& lines, std::string_view file, Problems& problems) {
  const std::vector<size_t> starts = FindDefinitions(lines);
  // The lines under a broken top-level key are blanked too, or they would join the definition
  // above.
  bool heading_lost = false;
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::span part = std::span(lines).subspan(starts[i], starts[i + 1] - starts[i]);
    const std::string text = JoinLines(part);
    const bool is_heading = IndentOf(part[0]) == 0 && HasContent(part[0]) && !HasTabIndent(part[0]);
    if (is_heading) heading_lost = false;
    if (!heading_lost && std::ranges::none_of(part, HasTabIndent)) {
      YamlNode unused;
      Problems found_later;
      const auto error = BuildTree(text, file, unused, found_later);
      if (!error || error->unknown_alias) continue;
      int line = std::min(error->line, static_cast<int>(part.size()));
      while (line > 1 && !HasContent(part[line - 1])) --line;
      problems.Add({file, static_cast<int>(starts[i]) + line}, error->message, error->remedy);
    }
    heading_lost |= is_heading;
    problems.Skip(text);
    std::ranges::fill(part, "");
  }
}

}  // namespace

YamlNode ParseYaml(Lines lines, std::string_view file, Problems& problems) {
  for (size_t i = 0; i < lines.size(); ++i) {
    CheckLine(lines[i], {file, static_cast<int>(i) + 1}, problems);
  }

  YamlNode root;
  const size_t before = problems.count();
  Problems found;
  if (!CheckIndents(lines, file, problems) || BuildTree(JoinLines(lines), file, root, found)) {
    BlankBrokenDefinitions(lines, file, problems);
  } else if (found.count() == 0) {
    return root;
  }

  // Problems found before a syntax error may be false, so the first parse did not report them.
  const bool explained = problems.count() > before;
  const std::string text = JoinLines(lines);
  const auto error = BuildTree(text, file, root, problems);
  if (!error) return root;
  if (!explained)
    problems.Add({file, std::min(error->line, static_cast<int>(lines.size()))}, error->message,
                 error->remedy);
  problems.Skip(text);
  return {};
}

}  // namespace umwelt::content
