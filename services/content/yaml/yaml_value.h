// Typed reading of a YAML tree. A reader that meets the wrong thing reports it and returns
// something harmless, so callers go straight on, and one run finds every problem.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/choices.h"
#include "services/content/files/problems.h"
#include "services/content/yaml/quantity.h"
#include "services/content/yaml/yaml_tree.h"
#include "umwelt/v1/common.pb.h"

namespace umwelt::content {

// What a number may be, in SI units.
struct Range {
  Dimension dimension;
  double least;
  double most;
};

// A view of one node. The tree, the file's name and the problems must outlive it.
class Value {
 public:
  Value(const Node& node, std::string_view file, Problems& problems)
      : node_(&node), label_(node.key), file_(file), problems_(&problems) {}

  const Node& node() const { return *node_; }
  const std::string& key() const { return node_->key; }
  Source source() const { return {file_, node_->line}; }
  Problems& problems() const { return *problems_; }
  void Report(std::string message, std::string remedy) const;

  bool IsMap() const { return node_->type == Node::Type::kMap; }
  bool IsList() const { return node_->type == Node::Type::kList; }
  bool IsEmpty() const { return node_->type == Node::Type::kNothing; }
  // Whether it is the word `none`, which takes away something inherited.
  bool IsNone() const;

  // One line.
  std::string Text() const;
  // Any number of lines.
  std::string Prose() const;
  // Text that may not be empty.
  std::string Name() const;
  // A list, or a text with commas.
  std::vector<std::string> Words() const;
  // Empty if it is none of them.
  std::string OneOf(const std::vector<std::string_view>& choices) const;
  bool Switch() const;
  double Number(Range range) const;
  int Count(int least, int most) const;
  int64_t Milliseconds(Range range) const;
  // [x, y] or [x, y, z]. Nothing if it is faulty.
  std::optional<v1::Point> Point(Range range, double usual_z) const;

  // Of a list. Anything else is a list of itself.
  std::vector<Value> Items() const;
  // Of a map whose keys the builder chooses.
  std::vector<Value> Entries() const;

 private:
  Value Child(const Node& node) const;
  bool ExpectScalar(std::string_view what) const;
  void ReportText(std::string_view fault, std::string remedy) const;

  const Node* node_;
  // The nearest key, for messages.
  std::string_view label_;
  std::string_view file_;
  Problems* problems_;
};

// A map whose keys are ours. When it goes, it reports the keys that nobody asked for.
class Fields {
 public:
  explicit Fields(const Value& map) : map_(map), entries_(map.Entries()) {}
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  ~Fields();

  // `key` must outlive this.
  std::optional<Value> operator[](std::string_view key);
  // Also reports it if it is absent.
  std::optional<Value> Require(std::string_view key);
  bool Asked(std::string_view key) const;

 private:
  Value map_;
  std::vector<Value> entries_;
  std::vector<std::string_view> asked_;
  std::vector<std::string_view> missing_;
};

}  // namespace umwelt::content
