// The schema is derived from the loader. We load a series of made-up files, the probes, whose nodes
// record how they are read. Each key, item or entry that a reader asks for is added to later
// probes, in each form that YAML has, until a reader asks for nothing new.
#include "services/content/starter/schema.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include "services/content/definitions/built_in.h"
#include "services/content/loader.h"
#include "services/content/yaml/value_usage.h"

namespace umwelt::content {
namespace {

using Json = nlohmann::ordered_json;

// A probe uses x wherever the builder chooses a key. Some readers skip a key that is undefined.
constexpr const char* kDefinitionsOfX = "{media: {x: }, kinds: {x: }, information: {x: }}\n";

YamlNode ParseConstant(const char* yaml) {
  YamlNode root;
  Problems none;
  BuildTree(yaml, "", root, none);
  return root;
}

class SchemaBuilder {
 public:
  Json Build() && {
    while (std::optional<YamlNode> probe = NextProbe(root_)) {
      Problems ignored;
      CompileWorld("", {}, {{kBuiltInFile, ParseConstant(kDefinitionsOfX)}, {"world.yaml", *probe}},
                   ignored);
      in_probe_.clear();
    }
    Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                   {"title", "An Umwelt world file"}};
    schema.update(SchemaOfMap(root_));
    schema["properties"]["format"]["const"] = kWorldFormat;
    schema["definitions"] = definitions_;
    return schema;
  }

 private:
  // Keys with the same name and help share a record. That ends recursion, as in `contents`.
  ValueUsage& UsageOf(const ValueUsage::Key& key) { return usages_[{key.name, key.help}]; }

  // Nothing once the value, and everything within it, has been tried in every form.
  std::optional<YamlNode> NextProbe(ValueUsage& usage) {
    if (!in_probe_.insert(&usage).second) return std::nullopt;
    const size_t tries = tries_[&usage]++;
    if (tries < first_forms_.children.size()) {
      YamlNode node = first_forms_.children[tries];
      node.usage = &usage;
      return node;
    }
    const bool first_map = tries == first_forms_.children.size();
    if (const auto item = usage.items && !first_map ? NextProbe(*usage.items) : std::nullopt) {
      // Two, since some readers want a pair.
      return YamlNode{.type = YamlNode::Type::kList, .children = {*item, *item}, .usage = &usage};
    }
    YamlNode map{.type = YamlNode::Type::kMap, .usage = &usage};
    bool anything_new = first_map;
    for (const ValueUsage::Key& key : usage.keys) {
      std::optional<YamlNode> child = NextProbe(UsageOf(key));
      if (!child && !key.required) continue;
      map.children.emplace_back(child.value_or(required_value_)).key = key.name;
      anything_new |= child.has_value();
      // The other keys wait until this one has a value that lets the reader go on.
      if (child && key.required) return map;
    }
    if (std::optional<YamlNode> entry = usage.entries ? NextProbe(*usage.entries) : std::nullopt) {
      map.children.emplace_back(*std::move(entry)).key = "x";
      anything_new = true;
    }
    return anything_new ? std::optional(std::move(map)) : std::nullopt;
  }

  Json SchemaOf(const ValueUsage& usage) {
    const Json text = {{"type", {"string", "number", "boolean", "null"}}};
    const Json quantity = {{"type", Json::array({"number", "string"})}};
    Json forms = Json::array();
    if (usage.point)
      forms.push_back({{"type", "array"}, {"minItems", 2}, {"maxItems", 3}, {"items", quantity}});
    if (!usage.choices.empty()) {
      Json choices = usage.choices;
      std::replace(choices.begin(), choices.end(), Json("true"), Json(true));
      std::replace(choices.begin(), choices.end(), Json("false"), Json(false));
      forms.push_back({{"enum", choices}});
    } else if (usage.text) {
      forms.push_back(text);
    }
    if (!usage.examples.empty())
      forms.push_back({{"type", "string"}, {"examples", usage.examples}});
    if (usage.quantity && !usage.point) forms.push_back(quantity);
    if (usage.none) forms.push_back({{"const", "none"}});
    if (usage.entries || !usage.keys.empty()) forms.push_back(SchemaOfMap(usage));
    if (usage.items && !usage.point)
      forms.push_back(
          {{"type", Json::array({"array", "null"})}, {"items", SchemaOf(*usage.items)}});
    // A reader may reach a value only in a valid world, as it does the items of `common`.
    if (forms.empty()) forms.push_back(text);
    return forms.size() == 1 ? forms[0] : Json{{"anyOf", forms}};
  }

  Json SchemaOfMap(const ValueUsage& usage) {
    Json map = {{"type", Json::array({"object", "null"})}};
    map["additionalProperties"] = usage.entries ? SchemaOf(*usage.entries) : Json(false);
    for (const ValueUsage::Key& key : usage.keys) {
      if (key.required) map["required"].push_back(key.name);
      map["properties"][std::string(key.name)] = SchemaOfKey(key);
    }
    return map;
  }

  Json SchemaOfKey(const ValueUsage::Key& key) {
    const ValueUsage& usage = UsageOf(key);
    Json schema = {{"description", key.help}};
    if (usage.keys.empty() && !usage.entries && !usage.items) {
      schema.update(SchemaOf(usage));
      return schema;
    }
    std::string& name = definition_names_[&usage];
    if (name.empty()) {
      name = std::string(key.name) + '-' + std::to_string(definition_names_.size());
      Json definition = SchemaOf(usage);
      definitions_[name] = std::move(definition);
    }
    // Draft 7 ignores whatever stands beside a $ref, such as the description.
    schema["allOf"][0]["$ref"] = "#/definitions/" + name;
    return schema;
  }

  // Each value is tried in these forms, and then as a map.
  const YamlNode first_forms_ = ParseConstant("[word, 1, []]\n");
  // Some readers stop without a required key. This value is enough for all of them to go on.
  const YamlNode required_value_ = ParseConstant("[human, human]\n");
  ValueUsage root_;
  std::map<std::pair<std::string_view, std::string_view>, ValueUsage> usages_;
  std::map<const ValueUsage*, size_t> tries_;
  std::set<const ValueUsage*> in_probe_;
  std::map<const ValueUsage*, std::string> definition_names_;
  Json definitions_;
};

}  // namespace

std::string WorldFileSchema() { return SchemaBuilder().Build().dump(2) + '\n'; }

}  // namespace umwelt::content
