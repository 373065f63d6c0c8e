// Writes YAML as a builder would. yaml-cpp's emitter cannot fold prose.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace umwelt::circle {

class Yaml {
 public:
  // A block has a line for each entry, and a spaced one a blank line between them. A compact
  // collection goes on one line if it fits.
  enum class Layout { kBlock, kSpaced, kCompact };

  static Yaml Text(std::string_view text);
  static Yaml Words(const std::vector<std::string>& words);
  static Yaml List(Layout layout = Layout::kBlock) { return {Type::kList, layout}; }
  static Yaml Map(Layout layout = Layout::kBlock) { return {Type::kMap, layout}; }

  // These pass over a value that is empty.
  Yaml& Set(std::string_view key, Yaml value);
  Yaml& Set(std::string_view key, std::string_view text) { return Set(key, Text(text)); }
  Yaml& Add(Yaml item) { return Set("", std::move(item)); }

  bool empty() const { return text_.empty() && children_.empty(); }
  size_t size() const { return children_.size(); }
  bool operator==(const Yaml&) const = default;

  // A map as a whole file.
  std::string Write() const;

 private:
  enum class Type { kText, kList, kMap };

  Yaml(Type type, Layout layout) : type_(type), layout_(layout) {}

  std::string OneLine(bool in_brackets) const;
  bool CanBeOneLine() const;
  void WriteValue(size_t indent, std::string& out) const;
  void WriteChildren(size_t indent, bool after_dash, std::string& out) const;

  Type type_;
  Layout layout_;
  std::string key_;
  std::string text_;
  std::vector<Yaml> children_;
};

}  // namespace umwelt::circle
