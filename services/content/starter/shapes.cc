#include "services/content/starter/shapes.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

namespace umwelt::content::schema {
namespace {

std::string JsonList(const std::vector<std::string_view>& words) {
  return words.empty() ? "[]" : fmt::format(R"(["{}"])", fmt::join(words, R"(", ")"));
}

std::string JsonText(std::string_view text) {
  return '"' + absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
}

}  // namespace

Shape Ref(std::string_view definition) {
  // ScriptTransaction 7 ignores whatever stands beside a $ref, such as a description.
  return fmt::format(R"({{"allOf": [{{"$ref": "#/definitions/{}"}}]}})", definition);
}

Shape Choice(const std::vector<std::string_view>& words) {
  return fmt::format(R"({{"enum": {}}})", JsonList(words));
}

Shape Suggesting(const std::vector<std::string_view>& words) {
  return fmt::format(R"({{"type": "string", "examples": {}}})", JsonList(words));
}

Shape Either(const std::vector<Shape>& shapes) {
  return fmt::format(R"({{"anyOf": [{}]}})", fmt::join(shapes, ", "));
}

Shape ListOf(const Shape& item) {
  return fmt::format(R"({{"type": ["array", "null"], "items": {}}})", item);
}

Shape Items(const Shape& item) { return Either({ListOf(item), item}); }

Shape MapOf(const Keys& keys, const Shape& others) {
  std::vector<std::string_view> required;
  for (const Key& key : keys) {
    if (key.required) required.push_back(key.name);
  }
  return fmt::format(R"({{"type": ["object", "null"], "required": {}, "additionalProperties": {}, )"
                     R"("properties": {{{}}}}})",
                     JsonList(required), others, Members(keys));
}

Shape Entries(const Shape& entry) {
  return fmt::format(R"({{"type": ["object", "null"], "additionalProperties": {}}})", entry);
}

std::string Members(const Keys& keys) {
  std::vector<std::string> members;
  for (const Key& key : keys) {
    const std::string help =
        key.help.empty() ? "" : fmt::format(R"("description": {}, )", JsonText(key.help));
    const std::string member = fmt::format(R"("{}": {{{}{})", key.name, help, key.shape.substr(1));
    members.push_back(absl::StrReplaceAll('\n' + member, {{"\n", "\n  "}}));
  }
  return fmt::format("{}\n", fmt::join(members, ","));
}

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

}  // namespace umwelt::content::schema
