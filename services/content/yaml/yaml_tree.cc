#include "services/content/yaml/yaml_tree.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr size_t kMaxAliasBytes = size_t{64} << 20;
// Limits each file by its size too, or many small files could each take kMaxAliasBytes.
constexpr size_t kMaxAliasGrowth = 4096;
// The parser finds empty documents for ever in some texts, such as ",".
constexpr int kMaxDocuments = 8;
constexpr const char* kQuoteIt = "If it is part of a text, put the whole text in quotes.";

constexpr std::string_view kNoBreakSpace = "\u00A0";

// Text from a web page or a chat has no-break spaces, which to YAML are letters. This finds the
// first that stands where only a blank makes sense: in an indent, or beside YAML's punctuation.
size_t FindMisplacedNbsp(std::string_view text) {
  size_t at = text.find(kNoBreakSpace);
  for (; at != std::string_view::npos; at = text.find(kNoBreakSpace, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + kNoBreakSpace.size());
    const size_t last = before.find_last_not_of(" -");
    if (last == std::string_view::npos || before[last] == '\n' || before.ends_with(':') ||
        after.empty() || after.starts_with('#')) {
      break;
    }
  }
  return at;
}

SyntaxError MisplacedNbspAt(int line) {
  return {line, "a no-break space (U+00A0) stands where YAML needs an ordinary one",
          "Replace each such space in the file. In a text that needs one there, use quotes."};
}

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// An exception is an event handler's only way to stop the parser.
struct ParseAborted : std::exception {
  explicit ParseAborted(SyntaxError cause) : error(std::move(cause)) {}
  SyntaxError error;
};

[[noreturn]] void Refuse(int line, std::string message, std::string remedy) {
  throw ParseAborted({line, std::move(message), std::move(remedy)});
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, std::string_view file, YamlNode& root, Problems& problems)
      : text_(text), file_(file), root_(root), problems_(problems) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    document_line_ = mark.line + 1;
    if (++documents_ > kMaxDocuments) {
      Refuse(document_line_, "this is not valid YAML", "Look for a stray comma or bracket.");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Finish({.line = LineOfEmptyValue(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      Refuse(mark.line + 1, "an alias stands inside what it names", "Write the value out.");
    }
    ChargeForCopy(found->second, open_.size(), mark.line + 1);
    YamlNode copy = found->second;
    copy.line = mark.line + 1;
    Finish(std::move(copy), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    CheckTag(mark, tag);
    YamlNode node{.type = YamlNode::Type::kScalar, .line = mark.line + 1, .plain = tag == "?"};
    node.text = value;
    const size_t at = std::min<size_t>(mark.pos, text_.size() - 1);
    node.after_decimal_comma =
        at >= 2 && IsDigit(text_[at]) && text_[at - 1] == ',' && IsDigit(text_[at - 2]);
    if (node.plain && FindMisplacedNbsp(value) != std::string::npos) {
      throw ParseAborted(MisplacedNbspAt(node.line));
    }
    if (!node.plain) {
      const size_t start = SkipAnchorAndTag(at);
      if (start < text_.size() && text_[start] == '|') node.block_line = node.line + 1;
      CheckQuotes(start, node.line);
      if (RemoveControls(node.text) || !IsValidUtf8(node.text)) {
        problems_.Add({file_, node.line}, "an escape in this text gives a control character",
                      "Remove it. Write a backslash as \\\\, or use single quotes.");
        node.text = Sanitize(node.text);
      }
    }
    Finish(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Type::kList, mark, tag, anchor);
  }
  void OnSequenceEnd() override { Close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Type::kMap, mark, tag, anchor);
  }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor;
    // The key of the entry whose value comes next.
    std::optional<YamlNode> key;
    std::map<std::string, int> key_lines;
  };

  static void CheckDepth(size_t depth, int line) {
    if (depth <= kMaxYamlDepth) return;
    Refuse(line, fmt::format("this is nested more than {} deep", kMaxYamlDepth),
           "Close the brackets above it, or nest less.");
  }

  // The parser gives an empty value the position of whatever follows, which may be the end of the
  // file.
  int LineOfEmptyValue(const YAML::Mark& mark) const {
    std::string_view before = text_.substr(0, mark.pos);
    const std::string next = Lowercase(text_.substr(before.size(), 4));
    int line = mark.line + 1;
    if (next == "null" || next.starts_with('~') || next.starts_with(':')) return line;
    // Avoids a search back to the start of the line, which may be most of the file.
    const size_t previous = before.find_last_not_of(" \t");
    if (previous != std::string_view::npos && before[previous] != '\n') return line;
    for (; line > 1; --line) {
      const size_t end = before.rfind('\n');
      const std::string_view last = Trim(before.substr(end + 1));
      if (!last.empty() && !last.starts_with('#')) break;
      before = before.substr(0, end);
    }
    return line;
  }

  void CheckTag(const YAML::Mark& mark, const std::string& tag) {
    if (tag == "?" || tag == "!" || tag == "tag:yaml.org,2002:str") return;
    problems_.Add({file_, mark.line + 1}, "world files have no use for the tag " + Quote(tag),
                  kQuoteIt);
  }

  size_t SkipAnchorAndTag(size_t at) const {
    while (at < text_.size() && (text_[at] == '&' || text_[at] == '!')) {
      at = text_.find_first_not_of(" \n", text_.find_first_of(" \n", at));
    }
    return at;
  }

  // The parser lets an open quote swallow the entries after it, even to the end of the file.
  void CheckQuotes(size_t at, int line) const {
    if (at >= text_.size() || (text_[at] != '"' && text_[at] != '\'')) return;
    const char quote = text_[at];
    for (size_t i = at + 1; i < text_.size(); ++i) {
      if (quote == '"' ? text_[i] == '\\' : text_.substr(i, 2) == "''") {
        ++i;
      } else if (text_[i] == quote) {
        return;
      } else if (text_[i] == '\n' && StartsEntry(i + 1, at)) {
        break;
      }
    }
    Refuse(line, "a quote is opened and not closed",
           fmt::format("End the text with {}, and indent any further lines of it.", quote));
  }

  // Whether the line at `start` has a key, and stands no deeper than the line that holds `at`.
  bool StartsEntry(size_t start, size_t at) const {
    const std::string_view line = text_.substr(start, text_.find('\n', start) - start);
    if (line.find(':') == std::string_view::npos) return false;
    const size_t first = text_.rfind('\n', at) + 1;
    return line.find_first_not_of(' ') <= text_.find_first_not_of(' ', first) - first;
  }

  void ChargeForCopy(const YamlNode& node, size_t depth, int line) {
    CheckDepth(depth, line);
    copied_bytes_ += sizeof(YamlNode) + node.key.size() + node.text.size();
    if (copied_bytes_ > std::min(kMaxAliasBytes, kMaxAliasGrowth * text_.size())) {
      Refuse(line,
             fmt::format("aliases expand to more than {} MB, or {} times what is written",
                         kMaxAliasBytes >> 20, kMaxAliasGrowth),
             "Share what kinds have in common with `is` instead.");
    }
    for (const YamlNode& child : node.children) ChargeForCopy(child, depth + 1, line);
  }

  void Open(YamlNode::Type type, const YAML::Mark& mark, const std::string& tag,
            YAML::anchor_t anchor) {
    CheckTag(mark, tag);
    CheckDepth(open_.size() + 1, mark.line + 1);
    open_.push_back({{.type = type, .line = mark.line + 1}, anchor});
  }

  void Close() {
    OpenNode closed = std::move(open_.back());
    open_.pop_back();
    Finish(std::move(closed.node), closed.anchor);
  }

  void Finish(YamlNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      ChargeForCopy(node, 0, node.line);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      FinishDocument(std::move(node));
    } else if (OpenNode& parent = open_.back(); parent.node.type == YamlNode::Type::kList) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      parent.key = std::move(node);
    } else {
      AddEntry(parent, *std::exchange(parent.key, std::nullopt), std::move(node));
    }
  }

  void FinishDocument(YamlNode node) {
    if (node.type == YamlNode::Type::kNothing) return;
    if (root_.type == YamlNode::Type::kNothing) {
      root_ = std::move(node);
      return;
    }
    problems_.Add({file_, document_line_}, "a second YAML document begins here",
                  "Remove the `---`, or line this up with the file's first key.");
    problems_.SkipUnknownText();
  }

  void AddEntry(OpenNode& map, const YamlNode& key, YamlNode value) {
    const SourceLocation source{file_, key.line};
    std::vector<YamlNode>& entries = map.node.children;
    if (key.type != YamlNode::Type::kScalar) {
      problems_.Add(source, "a key is missing here, or is not a word",
                    "Write `key: value`. A key such as null needs quotes.");
    } else if (key.plain && key.text == "<<") {
      problems_.Add(source, "world files do not have merge keys (<<)",
                    "Let the kind inherit with `is`, or write the keys out.");
    } else if (key.after_decimal_comma && value.type == YamlNode::Type::kNothing &&
               !entries.empty()) {
      // {speed: 1,5} is to YAML a speed of 1 and a key 5. Joined again, it is refused as a number.
      entries.back().text += "," + key.text;
    } else if (const auto [first, fresh] = map.key_lines.emplace(key.text, key.line); !fresh) {
      problems_.Add(
          source,
          fmt::format("duplicate key {}: it is on line {} too", Quote(key.text), first->second),
          "Merge the two, or rename one.");
      for (const YamlNode& lost : value.children) problems_.Skip(lost.key);
    } else {
      value.key = key.text;
      value.line = key.line;
      entries.push_back(std::move(value));
    }
  }

  std::string_view text_;
  std::string_view file_;
  YamlNode& root_;
  Problems& problems_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  size_t copied_bytes_ = 0;
  int documents_ = 0;
  int document_line_ = 0;
};

SyntaxError Explain(const YAML::Exception& error) {
  namespace said = YAML::ErrorMsg;
  const int line = std::max(error.mark.line + 1, 1);
  const auto is = [&](const char* message) { return error.msg.starts_with(message); };
  if (is(said::UNKNOWN_ANCHOR)) return {line, "the * here names no anchor", kQuoteIt, true};
  if (is(said::MAP_VALUE)) {
    return {line, "a colon stands where no key can",
            "Line the key up with its neighbours, and check that the key above has its colon. A "
            "text with \": \" in it needs quotes."};
  }
  if (is(said::END_OF_MAP_FLOW) || is(said::END_OF_SEQ_FLOW) || is(said::FLOW_END)) {
    return {line, "brackets do not match here, or just above",
            "Close each { and [, and put commas between the items."};
  }
  if (is(said::END_OF_MAP) || is(said::END_OF_SEQ)) {
    return {line, "this does not fit with the lines above it",
            "Line it up with its neighbours. A text that begins with a quote must end with it."};
  }
  return {line, "this is not valid YAML: " + error.msg,
          "Check the indentation, and put text that has punctuation in single quotes."};
}

}  // namespace

std::optional<SyntaxError> BuildTree(const std::string& text, std::string_view file, YamlNode& root,
                                     Problems& problems) {
  root = {};
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    TreeBuilder builder(text, file, root, problems);
    while (parser.HandleNextDocument(builder)) {
    }
    return std::nullopt;
  } catch (const ParseAborted& aborted) {
    return aborted.error;
  } catch (const YAML::Exception& error) {
    const size_t blank = FindMisplacedNbsp(text);
    if (blank == std::string::npos) return Explain(error);
    return MisplacedNbspAt(1 + static_cast<int>(std::ranges::count(text.substr(0, blank), '\n')));
  }
}

}  // namespace umwelt::content
