#include "services/content/tiled/source/map_parts.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::tiled {
namespace {

namespace fs = std::filesystem;

// What a tileset, a tile, a shape or a property takes besides its text.
constexpr int64_t kStepsForPart = 256;

int64_t StepsToCopy(const Label& label) {
  size_t bytes = label.name.size() + label.type.size();
  for (const auto& [key, property] : label.properties) {
    bytes += key.size() + property.name.size() + property.value.size();
  }
  return static_cast<int64_t>(bytes) + (kStepsForPart * (1 + std::ssize(label.properties)));
}

std::vector<Vec> ReadPoints(const Element& shape) {
  std::vector<Vec> points;
  for (const std::string& pair : SplitWords(shape.Text("points"))) {
    const size_t comma = std::min(pair.find(','), pair.size() - 1);
    const std::optional<double> x = ParseCoordinate(std::string_view(pair).substr(0, comma));
    const std::optional<double> y = ParseCoordinate(std::string_view(pair).substr(comma + 1));
    if (!x || !y) shape.Refuse(fmt::format("{} is not a point", content::Quote(pair)));
    points.push_back({*x, *y});
  }
  if (points.empty()) points.emplace_back();
  return points;
}

// An object, and behind it its template's, which has whatever the object does not say.
struct Instance {
  Element own;
  Element base;

  const Element& With(const char* attribute) const { return own.Has(attribute) ? own : base; }
  double Number(const char* attribute) const { return With(attribute).Number(attribute); }
  Vec size() const { return {Number("width"), Number("height")}; }

  // The element that makes it something else than a rectangle, if any.
  Element Form() const {
    for (const Element& element : {own, base}) {
      for (const char* name : {"polygon", "polyline", "ellipse", "point"}) {
        if (const Element form = element.Child(name); form.exists()) return form;
      }
    }
    return {own.document(), {}};
  }

  // About its own position, and not yet turned.
  Figure Outline() const {
    const Element form = Form();
    const std::string_view name = form.node().name();
    if (name == "polygon" || name == "polyline") return {ReadPoints(form), name == "polygon"};
    if (name == "point" || size() == Vec()) return {{Vec()}};
    return name == "ellipse" ? Figure::Ellipse(size()) : Figure::Rectangle(size());
  }

  void Place(Figure& figure) const {
    figure.Rotate(Number("rotation")).Move({own.Number("x"), own.Number("y")});
  }
};

Instance InstanceOf(const Element& object, const Document* from_template) {
  if (from_template == nullptr) return {object, {object.document(), {}}};
  return {object, {*from_template, from_template->root().child("object")}};
}

void ShowTile(const Instance& instance, const PlacedTile& tile, DrawnObject& object) {
  const Vec given = instance.size();
  const Vec size = given.x > 0 && given.y > 0 ? given : tile.size();
  const Tileset& tileset = tile.tileset();
  const Vec corner = {(tileset.offset.x * size.x / tile.size().x) - (tileset.anchor.x * size.x),
                      (tileset.offset.y * size.y / tile.size().y) - (tileset.anchor.y * size.y)};
  object.tileset = &tileset;
  object.label = tile.definition().label;
  object.figure = Figure::Rectangle(size).Move(corner);
  object.shapes = tile.ShapesWithin(size);
  for (TileShape& shape : object.shapes) instance.Place(shape.figure.Move(corner));
}

// "topleft", "center", "bottom" and so on.
Vec ReadAnchor(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return Tileset().anchor;
  Vec anchor{0.5, 0.5};
  if (alignment.ends_with("left")) anchor.x = 0;
  if (alignment.ends_with("right")) anchor.x = 1;
  if (alignment.starts_with("top")) anchor.y = 0;
  if (alignment.starts_with("bottom")) anchor.y = 1;
  return anchor;
}

Vec ReadTileSize(const Element& element, const char* width, const char* height, Vec fallback) {
  const Vec size = {element.Number(width), element.Number(height)};
  return size.x >= 1 && size.y >= 1 ? size : fallback;
}

}  // namespace

Label ReadLabel(const Element& element, Label inherited) {
  if (!element.exists()) return inherited;
  inherited.source = element.source();
  if (element.Has("name")) inherited.name = Sanitize(element.Text("name"));
  for (const char* attribute : {"type", "class"}) {
    if (!element.Text(attribute).empty()) inherited.type = Sanitize(element.Text(attribute));
  }
  for (const pugi::xml_node property : element.node().child("properties").children("property")) {
    const char* name = property.attribute("name").value();
    const char* value = property.attribute("value").as_string(property.child_value());
    inherited.properties[FoldName(name)] = {Sanitize(name), Sanitize(value)};
  }
  return inherited;
}

Tilesets MapParts::ReadTilesets(const Element& owner, StepBudget& budget) {
  Tilesets tilesets;
  for (const pugi::xml_node node : owner.node().children("tileset")) {
    const Element entry(owner.document(), node);
    budget.Spend(4 * kStepsForPart, entry.source());
    const auto first_gid = static_cast<uint32_t>(entry.Whole("firstgid", 1, UINT32_MAX));
    tilesets[first_gid] = &TilesetOf(entry, budget);
  }
  return tilesets;
}

DrawnObject MapParts::ReadObject(const Element& element, const Tilesets& tilesets,
                                 StepBudget& budget) {
  Template* const from = TemplateOf(element, budget);
  const Instance instance = InstanceOf(element, from == nullptr ? nullptr : &from->document);
  DrawnObject object{.id = std::string(element.Text("id"))};
  if (const Element& shown = instance.With("gid"); shown.Has("gid")) {
    const Tilesets* numbering = &tilesets;
    if (from != nullptr && !element.Has("gid")) {
      const Element root(from->document, from->document.root());
      if (!from->tilesets) from->tilesets = ReadTilesets(root, budget);
      numbering = &*from->tilesets;
    }
    const PlacedTile tile(*numbering, static_cast<uint32_t>(shown.Whole("gid", 0, UINT32_MAX)));
    budget.Spend(tile.definition().steps, element.source());
    ShowTile(instance, tile, object);
  } else {
    object.figure = instance.Outline();
    object.sizeless = !instance.Form().exists() && instance.size().x * instance.size().y == 0;
  }
  instance.Place(object.figure);
  object.label = ReadLabel(element, ReadLabel(instance.base, std::move(object.label)));
  return object;
}

fs::path MapParts::Find(const Element& element, const char* attribute, const char* what) const {
  const std::string name = content::Quote(element.Text(attribute));
  std::error_code error;
  fs::path file = fs::canonical(element.Path(attribute), error);
  if (allowed_ != nullptr && !allowed_->contains(file)) {
    element.Refuse(fmt::format("the {} {} is not in the world's folder", what, name),
                   "Copy it there, under a name that does not begin with a dot, and point the map "
                   "to the copy.");
  }
  if (!fs::is_regular_file(file, error)) {
    element.Refuse(fmt::format("the {} {} is missing", what, name),
                   "Restore it. Its path is relative to this file.");
  }
  return file;
}

MapParts::Template* MapParts::TemplateOf(const Element& object, StepBudget& budget) {
  if (!object.Has("template")) return nullptr;
  Template& found =
      templates_.try_emplace(Find(object, "template", "template"), Keep(object.Path("template")))
          .first->second;
  const Element base = InstanceOf(object, &found.document).base;
  if (!base.exists() || base.Has("template")) {
    throw MapError(found.document.Locate(found.document.root()),
                   "a template must have an object, which has no template of its own",
                   "Save the template again from Tiled.");
  }
  budget.Spend(4 * static_cast<int64_t>(found.document.bytes()), object.source());
  return &found;
}

const Tileset& MapParts::TilesetOf(const Element& entry, StepBudget& budget) {
  if (!entry.Has("source")) return tilesets_.emplace_back(ReadTileset(entry, budget));
  fs::path file;
  try {
    file = Find(entry, "source", "tileset");
  } catch (const MapError& error) {
    return tilesets_.emplace_back(
        Tileset{.file = std::string(entry.Text("source")), .missing = error.problem()});
  }
  const Tileset*& known = tilesets_by_file_[file];
  if (known != nullptr) return *known;
  const Document document(Keep(entry.Path("source")), "tileset");
  const Element root(document, document.root());
  if (root.Has("source"))
    root.Refuse("a tileset's file must have the tileset, and not name another");
  known = &tilesets_.emplace_back(ReadTileset(root, budget));
  return *known;
}

Tileset MapParts::ReadTileset(const Element& element, StepBudget& budget) {
  const Element offset = element.Child("tileoffset");
  Tileset tileset{.offset = {offset.Number("x"), offset.Number("y")},
                  .anchor = ReadAnchor(element.Text("objectalignment")),
                  .fits_grid = element.Text("tilerendersize") == "grid"};
  tileset.plain.size = ReadTileSize(element, "tilewidth", "tileheight", tileset.plain.size);
  for (const pugi::xml_node node : element.node().children("tile")) {
    const Element tile(element.document(), node);
    const auto id = static_cast<uint32_t>(tile.Whole("id", 0, UINT32_MAX));
    ReadTile(tile, tileset.tiles.try_emplace(id, tileset.plain).first->second, budget);
  }
  return tileset;
}

void MapParts::ReadTile(const Element& element, TileDefinition& tile, StepBudget& budget) {
  tile.label = ReadLabel(element, std::move(tile.label));
  tile.steps += StepsToCopy(tile.label);
  // In a collection of images, a tile has the size of its own, or of the part that it shows.
  tile.size = ReadTileSize(element.Child("image"), "width", "height", tile.size);
  tile.size = ReadTileSize(element, "imagewidth", "imageheight", tile.size);
  tile.size = ReadTileSize(element, "width", "height", tile.size);
  for (const pugi::xml_node node : element.node().child("objectgroup").children("object")) {
    const Element object(element.document(), node);
    const Template* const from = TemplateOf(object, budget);
    const Instance instance = InstanceOf(object, from == nullptr ? nullptr : &from->document);
    TileShape shape{ReadLabel(object, ReadLabel(instance.base)), instance.Outline()};
    // Points on tiles mark where things are held, and the like.
    if (shape.figure.points.size() == 1) continue;
    instance.Place(shape.figure);
    const int64_t steps =
        StepsToCopy(shape.label) + static_cast<int64_t>(sizeof(Vec) * shape.figure.points.size());
    budget.Spend(steps, object.source());
    tile.steps += steps;
    tile.shapes.push_back(std::move(shape));
  }
  budget.Spend(StepsToCopy(tile.label), element.source());
}

}  // namespace umwelt::tiled
