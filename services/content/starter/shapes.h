// The pieces of a JSON Schema, as text. They take what the readers in value.h take.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umwelt::content::schema {

// A JSON object.
using Shape = std::string;

struct Key {
  std::string_view name;
  Shape shape;
  // What an editor shows for it.
  std::string_view help;
  bool required = false;
};

using Keys = std::vector<Key>;

inline const Shape kText = R"({"type": ["string", "number", "boolean", "null"]})";
// With or without a unit, or `none`.
inline const Shape kQuantity = R"({"type": ["number", "string"]})";
inline const Shape kSwitch = R"({"enum": [true, false, "yes", "no", "on", "off"]})";
inline const Shape kNone = R"({"const": "none"})";

Shape Ref(std::string_view definition);
Shape Choice(const std::vector<std::string_view>& words);
// Any text, of which these are known.
Shape Suggesting(const std::vector<std::string_view>& words);
Shape Either(const std::vector<Shape>& shapes);
Shape ListOf(const Shape& item);
// A list, or one item alone.
Shape Items(const Shape& item);
// A map whose keys are ours. It may have further ones if they have a shape.
Shape MapOf(const Keys& keys, const Shape& others = "false");
// A map whose keys the builder chooses.
Shape Entries(const Shape& entry);

// Each key as `"name": shape`, a line for each.
std::string Members(const Keys& keys);

Keys operator+(Keys keys, const Keys& more);

}  // namespace umwelt::content::schema
