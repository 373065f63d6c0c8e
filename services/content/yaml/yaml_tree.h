// YAML as a plain tree with line numbers, free of what yaml-cpp lets through.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::content {

inline constexpr size_t kMaxYamlDepth = 64;

struct Node {
  enum class Type { kNothing, kScalar, kList, kMap };

  Type type = Type::kNothing;
  // Of its key, if it has one.
  int line = 0;
  // It is a scalar without quotes.
  bool plain = false;
  // It follows a comma with digits on both sides, as the 5 does in [2,5].
  bool after_decimal_comma = false;
  // Under which its map holds it. No map has one twice.
  std::string key;
  std::string text;
  std::vector<Node> children;
};

// A mistake that stops the parser.
struct SyntaxError {
  int line = 0;
  std::string message;
  std::string remedy;
  bool unknown_alias = false;
};

// Parses UTF-8 whose lines all end in \n. Mistakes that leave a tree go to `problems`.
std::optional<SyntaxError> BuildTree(const std::string& text, std::string_view file, Node& root,
                                     Problems& problems);

}  // namespace umwelt::content
