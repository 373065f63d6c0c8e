// YAML as a plain tree with line numbers, checked for mistakes that yaml-cpp accepts.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::content {

inline constexpr size_t kMaxYamlDepth = 64;

struct ValueUsage;

struct YamlNode {
  enum class Type { kNothing, kScalar, kList, kMap };

  Type type = Type::kNothing;
  // For a map's value, the line of its key.
  int line = 0;
  // A scalar without quotes.
  bool plain = false;
  // The node follows a comma with digits on both sides, as the 5 does in [2,5].
  bool after_decimal_comma = false;
  // For a text that is written after a |, the line that it begins on.
  int block_line = 0;
  // For a map's value, its key. Unique within the map.
  std::string key;
  std::string text;
  std::vector<YamlNode> children;
  // Set only while the schema is being made: where to record how this node is read.
  ValueUsage* usage = nullptr;
};

// A mistake that stops the parser.
struct SyntaxError {
  int line = 0;
  std::string message;
  std::string remedy;
  bool unknown_alias = false;
};

// Parses UTF-8 whose lines all end in \n. Mistakes that do not stop the parser go to `problems`.
std::optional<SyntaxError> BuildTree(const std::string& text, std::string_view file, YamlNode& root,
                                     Problems& problems);

}  // namespace umwelt::content
