#include "services/content/importing/yaml_writer.h"

#include <algorithm>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"

namespace umwelt {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kIndentStep = 2;
// A key of over 1,024 characters needs "? " before it. The emitter adds that, but counts before
// quoting, which may double the length. Asking for it as well makes it mark all later keys.
bool NeedsLongKeyMark(const std::string& key) { return key.size() > 500 && key.size() <= 1024; }

void EmitScalar(const std::string& text, YAML::Emitter& out) {
  // Valid YAML without quotes, but our loader would report these as likely mistakes.
  if (text == "<<" || text.find("\u00A0") != std::string::npos) out << YAML::SingleQuoted;
  out << text;
}

// Wraps each line at `width`, with an empty line between them, as a folded scalar has them.
std::string WrapParagraphs(const content::Lines& paragraphs, size_t width) {
  std::string text;
  for (const std::string& paragraph : paragraphs) {
    if (!text.empty()) text += "\n\n";
    size_t line_start = text.size();
    for (const std::string& word : SplitWords(paragraph)) {
      if (text.size() > line_start) {
        const bool fits = text.size() - line_start + 1 + word.size() <= width;
        text += fits ? ' ' : '\n';
        if (!fits) line_start = text.size();
      }
      text += word;
    }
  }
  return text;
}

}  // namespace

Yaml Yaml::Text(std::string_view text) {
  Yaml yaml(Type::kText, Layout::kCompact);
  yaml.text_ = Trim(text);
  return yaml;
}

Yaml Yaml::Drawing(std::string lines) {
  Yaml yaml(Type::kDrawing, Layout::kBlock);
  yaml.text_ = std::move(lines);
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
  YAML::Emitter out;
  std::vector<size_t> folded;
  Emit(0, 0, out, folded);
  std::string text = out.c_str();
  for (const size_t start : folded) text[text.find("|\n", start)] = '>';
  return text + '\n';
}

bool Yaml::CanBeOneLine() const {
  return layout_ == Layout::kCompact && text_.find('\n') == std::string::npos &&
         std::ranges::all_of(children_, &Yaml::CanBeOneLine);
}

void Yaml::EmitOneLine(YAML::Emitter& out) const {
  if (type_ == Type::kText) return EmitScalar(text_, out);
  out << YAML::Flow << (type_ == Type::kMap ? YAML::BeginMap : YAML::BeginSeq);
  for (const Yaml& child : children_) {
    if (type_ == Type::kMap) EmitScalar(child.key_, out);
    child.EmitOneLine(out);
  }
  out << (type_ == Type::kMap ? YAML::EndMap : YAML::EndSeq);
}

void Yaml::Emit(size_t column, size_t indent, YAML::Emitter& out,
                std::vector<size_t>& folded) const {
  if (CanBeOneLine()) {
    YAML::Emitter line;
    EmitOneLine(line);
    if (column + line.size() <= kLineWidth) return EmitOneLine(out);
  }
  if (type_ == Type::kDrawing) {
    out << YAML::Literal << text_;
    return;
  }
  if (type_ == Type::kText) {
    const content::Lines lines = content::SplitLines(text_);
    const bool prose = std::ranges::all_of(
        lines, [](const std::string& line) { return !line.empty() && Sanitize(line) == line; });
    if (prose) folded.push_back(out.size());
    out << YAML::Literal << (prose ? WrapParagraphs(lines, kLineWidth - indent) : text_);
    return;
  }
  out << (type_ == Type::kMap ? YAML::BeginMap : YAML::BeginSeq);
  for (const Yaml& child : children_) {
    if (layout_ == Layout::kSpaced && &child != &children_.front())
      out << YAML::Newline << YAML::Newline;
    if (NeedsLongKeyMark(child.key_)) out << YAML::LongKey;
    if (type_ == Type::kMap) EmitScalar(child.key_, out);
    child.Emit(indent + child.key_.size() + 2, indent + kIndentStep, out, folded);
  }
  out << (type_ == Type::kMap ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace umwelt
