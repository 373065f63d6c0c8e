#include "services/content/tiled/source/json_form.h"

#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace umwelt::tiled {
namespace {

constexpr size_t kMaxJsonDepth = 128;
constexpr int kMaxJsonNodes = 4'000'000;
constexpr size_t kMaxJsonFaultBytes = 160;

bool IsNamed(pugi::xml_node node, std::string_view name) { return node.name() == name; }

void SetAttribute(pugi::xml_node node, const char* name, const char* value) {
  node.append_attribute(name).set_value(value);
}

// In JSON, a layer has a `type`, and itself holds what XML has in <data>.
void FinishLayer(pugi::xml_node layer) {
  const std::string type = layer.attribute("type").value();
  layer.remove_attribute("type");
  if (type != "tilelayer") {
    layer.set_name(type.c_str());
    return;
  }
  pugi::xml_node data = layer.prepend_child("data");
  data.append_copy(layer.attribute(kJsonOffset));
  SetAttribute(data, "encoding", layer.attribute("encoding").as_string("csv"));
  SetAttribute(data, "compression", layer.attribute("compression").value());
  for (pugi::xml_node next = data.next_sibling(); !next.empty();) {
    const pugi::xml_node child = std::exchange(next, next.next_sibling());
    if (child.type() == pugi::node_pcdata || IsNamed(child, "chunk")) data.append_move(child);
  }
}

// An object becomes an element, and its plain values attributes. It listens to the parser, because
// a parsed document has no positions, and takes 16 bytes for each tile.
class JsonTranslator final : public nlohmann::json::json_sax_t {
 public:
  JsonTranslator(const std::string& text, const char* root, pugi::xml_document& tree)
      : in_(text), key_(root), frames_{{.element = tree.root()}} {}

  std::optional<JsonFault> Run() && {
    nlohmann::json::sax_parse(in_, this);
    return std::move(fault_);
  }

  bool null() override { return true; }
  bool boolean(bool value) override { return Value(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return Value(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return Value(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    // Some exporters write a tile as 2.0, which this makes 2.
    return Value(fmt::format("{}", value));
  }
  bool string(string_t& value) override { return Value(value); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool key(string_t& key) override {
    key_ = key;
    return true;
  }

  bool start_object(size_t /*size*/) override {
    const Open& parent = frames_.back();
    // Before Tiled 1.2, tiles and their properties were in objects, by id.
    const bool by_id = key_ == "tiles" || key_ == "tileproperties";
    if (!parent.is_array && by_id) return Push({.element = parent.element, .key = key_});
    if (parent.key.empty()) return Push({.element = Append(parent.element, key_)});

    pugi::xml_node item = Append(parent.element, ItemName(parent.key));
    if (!parent.is_array) SetAttribute(item, "id", key_.c_str());
    if (parent.key == "tileproperties") item = Append(item, "properties");
    return Push({.element = item});
  }

  bool end_object() override {
    pugi::xml_node element = frames_.back().element;
    const bool is_element = frames_.back().key.empty();
    frames_.pop_back();
    if (frames_.size() == 1) {
      element.set_name(std::string(element.attribute("type").as_string(element.name())).c_str());
    } else if (frames_.back().key == "layers" && is_element) {
      FinishLayer(element);
    } else if (IsNamed(element, "vertex")) {
      frames_.back().text +=
          fmt::format("{},{} ", element.attribute("x").value(), element.attribute("y").value());
    }
    return true;
  }

  bool start_array(size_t /*size*/) override {
    const Open& parent = frames_.back();
    const std::string key = parent.is_array ? "item" : key_;
    const bool wrapped = key == "properties" || key == "polygon" || key == "polyline";
    return Push({.element = wrapped ? Append(parent.element, key) : parent.element,
                 .key = key,
                 .is_array = true});
  }

  bool end_array() override {
    Open& array = frames_.back();
    if (array.key == "data") {
      array.element.prepend_child(pugi::node_pcdata).set_value(array.text.c_str());
    } else if (ItemName(array.key) == "vertex") {
      SetAttribute(array.element, "points", array.text.c_str());
    }
    frames_.pop_back();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // What comes before the colon is the library's name for the error, and a position.
    const std::string_view what = error.what();
    const size_t colon = what.find(": ");
    return Stop(fmt::format(
        "this is not valid JSON: {}",
        what.substr(colon == std::string_view::npos ? 0 : colon + 2, kMaxJsonFaultBytes)));
  }

 private:
  // An object or an array that has not ended.
  struct Open {
    pugi::xml_node element;
    // That of a collection, whose items become children of `element`. Otherwise empty.
    std::string key;
    bool is_array = false;
    // The items so far, of an array that XML has as text.
    std::string text;
  };

  static std::string ItemName(std::string_view key) {
    if (key == "properties") return "property";
    if (key == "tileproperties") return "tile";
    if (key == "polygon" || key == "polyline") return "vertex";
    const bool known = key == "layers" || key == "objects" || key == "tilesets" || key == "tiles" ||
                       key == "chunks";
    return std::string(known ? key.substr(0, key.size() - 1) : "item");
  }

  bool Value(const std::string& text) {
    Open& open = frames_.back();
    if (open.is_array) {
      if (open.key == "data") open.text.append(text).push_back(',');
      return true;
    }
    if (IsNamed(open.element, "properties")) {
      const pugi::xml_node property = Append(open.element, "property");
      SetAttribute(property, "name", key_.c_str());
      SetAttribute(property, "value", text.c_str());
    } else if (key_ == "data") {
      open.element.prepend_child(pugi::node_pcdata).set_value(text.c_str());
    } else if (key_ == "ellipse" || key_ == "point") {
      if (text == "true") Append(open.element, key_);
    } else {
      SetAttribute(open.element, key_.c_str(), text.c_str());
    }
    return CountNode();
  }

  pugi::xml_node Append(pugi::xml_node parent, const std::string& name) {
    pugi::xml_node child = parent.append_child(name.c_str());
    child.append_attribute(kJsonOffset).set_value(Offset());
    return child;
  }

  bool Push(Open open) {
    frames_.push_back(std::move(open));
    if (frames_.size() <= kMaxJsonDepth) return CountNode();
    return Stop(fmt::format("this is nested more than {} deep", kMaxJsonDepth));
  }

  bool CountNode() {
    return ++nodes_ <= kMaxJsonNodes ||
           Stop(fmt::format("the file has more than {} values besides its tiles", kMaxJsonNodes));
  }

  bool Stop(std::string message) {
    fault_ = {Offset(), std::move(message)};
    return false;
  }

  // That of the last character that the parser took.
  ptrdiff_t Offset() const {
    return in_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) - std::streampos(1);
  }

  std::istringstream in_;
  std::string key_;
  std::vector<Open> frames_;
  int nodes_ = 0;
  std::optional<JsonFault> fault_;
};

}  // namespace

std::optional<JsonFault> TranslateJson(const std::string& text, const char* root,
                                       pugi::xml_document& tree) {
  return JsonTranslator(text, root, tree).Run();
}

}  // namespace umwelt::tiled
