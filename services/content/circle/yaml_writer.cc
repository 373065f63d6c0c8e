#include "services/content/circle/yaml_writer.h"

#include <algorithm>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"

namespace umwelt::circle {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kIndentStep = 2;
// YAML looks no further than 1,024 characters for the colon of a key that has no "? " before it.
constexpr size_t kLongestBareKey = 1000;

std::string QuoteIfNeeded(const std::string& text, bool in_brackets) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  const std::string lower = Lowercase(text);
  if (text.find_first_of("-?:,[]{}#&*!|>'\"%@`~<.") != 0 && !has(": ") && !has(" #") &&
      !has("\u00A0") && !text.ends_with(':') && lower != "null" &&
      (!in_brackets || text.find_first_of(",[]{}?:") == std::string::npos)) {
    return text;
  }
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

std::string KeyWithColon(const std::string& key, size_t indent) {
  const std::string quoted = QuoteIfNeeded(key, false);
  if (quoted.size() <= kLongestBareKey) return quoted + ':';
  return "? " + quoted + '\n' + std::string(indent, ' ') + ':';
}

void WriteFolded(std::string_view paragraph, size_t indent, std::string& out) {
  size_t column = 0;
  for (const std::string& word : SplitWords(paragraph)) {
    if (column == 0 || column + 1 + word.size() > kLineWidth) {
      out.append("\n").append(indent - 1, ' ');
      column = indent - 1;
    }
    out.append(" ").append(word);
    column += 1 + word.size();
  }
}

void WriteBlockText(const std::string& text, size_t indent, std::string& out) {
  const content::Lines lines = content::SplitLines(text);
  const bool folds = std::ranges::all_of(
      lines, [](const std::string& line) { return !line.empty() && Sanitize(line) == line; });
  out += folds ? " >" : " |";
  for (const std::string& line : lines) {
    if (folds) {
      if (&line != &lines.front()) out += '\n';
      WriteFolded(line, indent, out);
    } else {
      out.append("\n").append(line.empty() ? 0 : indent, ' ').append(line);
    }
  }
  out += '\n';
}

}  // namespace

Yaml Yaml::Text(std::string_view text) {
  Yaml yaml(Type::kText, Layout::kCompact);
  yaml.text_ = Trim(text);
  return yaml;
}

Yaml Yaml::Words(const std::vector<std::string>& words) {
  Yaml list = List(Layout::kCompact);
  for (const std::string& word : words) list.Add(Text(word));
  return list;
}

Yaml& Yaml::Set(std::string_view key, Yaml value) {
  value.key_ = key;
  if (!value.empty()) children_.push_back(std::move(value));
  return *this;
}

std::string Yaml::Write() const {
  std::string out;
  WriteChildren(0, false, out);
  return out;
}

bool Yaml::CanBeOneLine() const {
  return layout_ == Layout::kCompact && text_.find('\n') == std::string::npos &&
         std::ranges::all_of(children_, &Yaml::CanBeOneLine);
}

std::string Yaml::OneLine(bool in_brackets) const {
  if (type_ == Type::kText) return QuoteIfNeeded(text_, in_brackets);
  std::string line = type_ == Type::kMap ? "{" : "[";
  for (const Yaml& child : children_) {
    if (&child != &children_.front()) line += ", ";
    if (type_ == Type::kMap) line += QuoteIfNeeded(child.key_, true) + ": ";
    line += child.OneLine(true);
  }
  return line + (type_ == Type::kMap ? '}' : ']');
}

// Goes on from a key's colon or an item's dash.
void Yaml::WriteValue(size_t indent, std::string& out) const {
  if (CanBeOneLine()) {
    const std::string line = OneLine(false);
    if (out.size() - out.rfind('\n') + line.size() <= kLineWidth) {
      out.append(" ").append(line).append("\n");
      return;
    }
  }
  if (type_ == Type::kText) {
    WriteBlockText(text_, indent, out);
    return;
  }
  const bool after_dash = out.ends_with('-');
  out += after_dash ? ' ' : '\n';
  WriteChildren(indent, after_dash, out);
}

void Yaml::WriteChildren(size_t indent, bool after_dash, std::string& out) const {
  for (const Yaml& child : children_) {
    const bool first = &child == &children_.front();
    if (!first && layout_ == Layout::kSpaced) out += '\n';
    if (!first || !after_dash) out.append(indent, ' ');
    out += type_ == Type::kList ? "-" : KeyWithColon(child.key_, indent);
    child.WriteValue(indent + kIndentStep, out);
  }
}

}  // namespace umwelt::circle
