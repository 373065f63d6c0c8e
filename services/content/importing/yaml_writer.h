// Builds a YAML document, and has YAML::Emitter write it in a layout that is easy to edit.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yaml-cpp/emitter.h>

namespace umwelt {

class Yaml {
 public:
  // A block has a line for each entry, and a spaced one a blank line between them. A compact
  // collection goes on one line if it fits.
  enum class Layout { kBlock, kSpaced, kCompact };

  static Yaml Text(std::string_view text);
  // Lines that are written as they are, however long.
  static Yaml Drawing(std::string lines);
  static Yaml Words(const std::vector<std::string>& words);
  static Yaml List(Layout layout = Layout::kBlock) { return {Type::kList, layout}; }
  static Yaml Map(Layout layout = Layout::kBlock) { return {Type::kMap, layout}; }

  // These ignore an empty value.
  Yaml& Set(std::string_view key, Yaml value);
  Yaml& Set(std::string_view key, std::string_view text) { return Set(key, Text(text)); }
  Yaml& Add(Yaml item) { return Set("", std::move(item)); }

  bool empty() const { return text_.empty() && children_.empty(); }
  size_t size() const { return children_.size(); }
  bool operator==(const Yaml&) const = default;

  // A map as a whole file.
  std::string Write() const;

 private:
  enum class Type { kText, kDrawing, kList, kMap };

  Yaml(Type type, Layout layout) : type_(type), layout_(layout) {}

  bool CanBeOneLine() const;
  void EmitOneLine(YAML::Emitter& out) const;
  // The value starts at `column`, and any further lines at `indent`. The emitter has no folded
  // style (>), so long prose is emitted as a wrapped literal (|) and its offset is added to
  // `folded`, for Write to change that one character.
  void Emit(size_t column, size_t indent, YAML::Emitter& out, std::vector<size_t>& folded) const;

  Type type_;
  Layout layout_;
  std::string key_;
  std::string text_;
  std::vector<Yaml> children_;
};

}  // namespace umwelt
