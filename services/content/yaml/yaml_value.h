// Typed reading of a YAML tree. On bad input a method reports a problem and returns a harmless
// value, so callers need no checks, and one run finds every problem.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/choices.h"
#include "services/content/files/problems.h"
#include "services/content/yaml/quantity.h"
#include "services/content/yaml/value_usage.h"
#include "services/content/yaml/yaml_tree.h"
#include "umwelt/v1/common.pb.h"

namespace umwelt::content {

// The valid values of a number, in SI units.
struct NumberRange {
  Dimension dimension;
  double min;
  double max;
};

// A view of one node. The tree, the file's name and the problems must outlive it.
class YamlValue {
 public:
  YamlValue(const YamlNode& node, std::string_view file, Problems& problems)
      : node_(&node), label_(node.key), file_(file), problems_(&problems) {}

  const YamlNode& node() const { return *node_; }
  const std::string& key() const { return node_->key; }
  SourceLocation source() const { return {file_, node_->line}; }
  // Null, except while the schema is being made.
  ValueUsage* usage() const { return node_->usage; }
  Problems& problems() const { return *problems_; }
  void Report(std::string message, std::string remedy) const;

  bool IsMap() const { return node_->type == YamlNode::Type::kMap; }
  bool IsList() const { return node_->type == YamlNode::Type::kList; }
  bool IsEmpty() const { return node_->type == YamlNode::Type::kNothing; }
  // Whether the value is the word `none`, which removes something inherited.
  bool IsNone() const;

  // One line.
  std::string Text() const;
  // Any number of lines.
  std::string Prose() const;
  // Text that may not be empty.
  std::string Name() const;
  // A list, or a text with commas.
  std::vector<std::string> Words() const;
  // Empty if the value is not among the choices.
  std::string OneOf(const std::vector<std::string_view>& choices) const;
  // Like OneOf, but case matters, and the problem is "unknown `what`".
  std::string KnownName(std::string_view what, const std::vector<std::string_view>& names) const;
  bool Bool() const;
  double Number(NumberRange range) const;
  int Count(int min, int max) const;
  int64_t Milliseconds(NumberRange range) const;
  // [x, y] or [x, y, z]. Nothing if the value is invalid.
  std::optional<v1::Point> Point(NumberRange range, double default_z) const;

  // A list's items. Any other value counts as a list of one.
  std::vector<YamlValue> Items() const;
  // The values of a map whose keys the builder chooses.
  std::vector<YamlValue> Entries() const;
  // Looks ahead at one key, without reporting or recording anything.
  std::optional<YamlValue> Find(std::string_view key) const;

 private:
  friend class FieldReader;

  std::vector<YamlValue> MapChildren() const;
  YamlValue Child(const YamlNode& node) const;
  bool ExpectScalar(std::string_view what) const;
  void ReportText(std::string_view fault, std::string remedy) const;

  const YamlNode* node_;
  // The nearest key, for messages.
  std::string_view label_;
  std::string_view file_;
  Problems* problems_;
};

// Reads a map with fixed keys. The destructor reports the keys that are missing, or that nobody
// asked for.
class FieldReader {
 public:
  explicit FieldReader(const YamlValue& map) : map_(map), entries_(map.MapChildren()) {}
  FieldReader(const FieldReader&) = delete;
  FieldReader& operator=(const FieldReader&) = delete;
  ~FieldReader();

  // These are a key's only declaration: the schema for editors gets the key and its `help` from
  // here, and its type from how the result is read. `key` must outlive the reader.
  std::optional<YamlValue> Get(std::string_view key, std::string_view help);
  std::optional<YamlValue> Require(std::string_view key, std::string_view help);
  // For a key that is required only sometimes.
  void ReportMissing(std::string_view key) { missing_.push_back(key); }
  bool Asked(std::string_view key) const;

 private:
  YamlValue map_;
  std::vector<YamlValue> entries_;
  std::vector<std::string_view> asked_;
  std::vector<std::string_view> missing_;
};

inline std::vector<YamlValue> ItemsOf(const std::optional<YamlValue>& list) {
  return list ? list->Items() : std::vector<YamlValue>();
}

inline std::vector<YamlValue> EntriesOf(const std::optional<YamlValue>& map) {
  return map ? map->Entries() : std::vector<YamlValue>();
}

}  // namespace umwelt::content
