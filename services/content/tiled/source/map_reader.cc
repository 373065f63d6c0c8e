#include "services/content/tiled/source/map_reader.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "services/content/tiled/source/document.h"
#include "services/content/tiled/source/map_parts.h"
#include "services/content/tiled/source/tile_data.h"

namespace umwelt::tiled {
namespace {

constexpr int64_t kStepsForLayer = 4096;

std::optional<MapLayer::Sort> SortOfLayer(std::string_view element) {
  if (element == "layer") return MapLayer::Sort::kTiles;
  if (element == "objectgroup") return MapLayer::Sort::kObjects;
  if (element == "imagelayer") return MapLayer::Sort::kImage;
  if (element == "group") return MapLayer::Sort::kGroup;
  return std::nullopt;
}

void CheckMapSize(const Element& element, CellBox box) {
  const int64_t columns = int64_t{box.last.column} - box.first.column + 1;
  const int64_t rows = int64_t{box.last.row} - box.first.row + 1;
  if (columns <= kMaxCellsAcross && rows <= kMaxCellsAcross && columns * rows <= kMaxCells) return;
  element.Refuse(fmt::format("the map is too large: it has {} x {} tiles", columns, rows),
                 fmt::format("Split it into maps of at most {} tiles, and {} on a side.", kMaxCells,
                             kMaxCellsAcross));
}

CellBox ReadBox(const Element& element, Cell first = {}) {
  const auto side = [&](const char* name) {
    return static_cast<int>(element.Whole(name, 1, kMaxCoordinate));
  };
  const CellBox box{first, {first.column + side("width") - 1, first.row + side("height") - 1}};
  CheckMapSize(element, box);
  return box;
}

class LayerReader {
 public:
  LayerReader(MapParts& parts, const Element& root) : parts_(parts), root_(root) {}

  TiledMap Read() && {
    CheckOrientation();
    map_.label = ReadLabel(root_);
    map_.tile_size = {static_cast<double>(root_.Whole("tilewidth", 1, kMaxCoordinate)),
                      static_cast<double>(root_.Whole("tileheight", 1, kMaxCoordinate))};
    infinite_ = root_.Text("infinite") == "1" || root_.Text("infinite") == "true";
    if (!infinite_) map_.cells = ReadBox(root_);
    map_.tilesets = parts_.ReadTilesets(root_, budget_);
    ReadLayers(root_, std::nullopt, 0);
    if (map_.cells.empty()) map_.cells = ReadBox(root_);
    return std::move(map_);
  }

 private:
  void CheckOrientation() const {
    const std::string_view orientation = root_.Text("orientation");
    if (orientation == "orthogonal") return;
    if (orientation.empty()) root_.Refuse("this map has no \"orientation\"");
    throw OrientationError(
        root_.source(),
        fmt::format("the map's orientation is {}, and only orthogonal maps can be read",
                    content::Quote(orientation)),
        "Ground has square cells. In the map's properties, set Orientation to Orthogonal.");
  }

  void ReadLayers(const Element& parent, std::optional<size_t> group, int depth) {
    if (depth > kMaxGroupDepth) {
      parent.Refuse(fmt::format("groups are nested more than {} deep", kMaxGroupDepth),
                    "Move their layers up.");
    }
    for (const pugi::xml_node node : parent.node().children()) {
      const std::optional<MapLayer::Sort> sort = SortOfLayer(node.name());
      if (!sort) continue;
      const Element element(parent.document(), node);
      budget_.Spend(kStepsForLayer, element.source());
      MapLayer layer{.sort = *sort, .label = ReadLabel(element), .group = group};
      layer.offset = {element.Number("offsetx"), element.Number("offsety")};
      if (group) layer.offset = layer.offset + map_.layers[*group].offset;
      if (sort == MapLayer::Sort::kTiles) ReadTiles(element, layer);
      if (sort == MapLayer::Sort::kObjects) ReadObjects(element, layer);
      map_.layers.push_back(std::move(layer));
      if (sort == MapLayer::Sort::kGroup) ReadLayers(element, map_.layers.size() - 1, depth + 1);
    }
  }

  void ReadTiles(const Element& element, MapLayer& layer) {
    const Element data = element.Child("data");
    if (!data.exists()) element.Refuse("this layer has no \"data\"");
    if (!data.Child("chunk").exists()) {
      // An infinite map's empty layer has no chunks.
      if (infinite_ && data.node().first_child().empty()) return;
      return ReadChunk(data, data, ReadBox(element.Has("width") ? element : root_), layer);
    }
    for (const pugi::xml_node node : data.node().children("chunk")) {
      const Element chunk(element.document(), node);
      const Cell first = {static_cast<int>(chunk.Whole("x", -kMaxCoordinate, kMaxCoordinate)),
                          static_cast<int>(chunk.Whole("y", -kMaxCoordinate, kMaxCoordinate))};
      ReadChunk(data, chunk, ReadBox(chunk, first), layer);
    }
  }

  void ReadChunk(const Element& data, const Element& holder, CellBox box, MapLayer& layer) {
    if (infinite_) {
      const CellBox old = map_.cells.empty() ? box : map_.cells;
      map_.cells = {
          {std::min(old.first.column, box.first.column), std::min(old.first.row, box.first.row)},
          {std::max(old.last.column, box.last.column), std::max(old.last.row, box.last.row)}};
      CheckMapSize(holder, map_.cells);
    }
    const int count = (box.last.column - box.first.column + 1) * (box.last.row - box.first.row + 1);
    budget_.Spend(count * int64_t{sizeof(uint32_t)}, holder.source());
    layer.chunks.push_back({box, DecodeTiles(data, holder, static_cast<size_t>(count))});
  }

  void ReadObjects(const Element& element, MapLayer& layer) {
    for (const pugi::xml_node node : element.node().children("object")) {
      const Element each(element.document(), node);
      if (++objects_ > kMaxMapObjects) {
        each.Refuse(fmt::format("the map has more than {} objects", kMaxMapObjects),
                    "Split it into several maps.");
      }
      DrawnObject& object =
          layer.objects.emplace_back(parts_.ReadObject(each, map_.tilesets, budget_));
      object.figure.Move(layer.offset);
      for (TileShape& shape : object.shapes) shape.figure.Move(layer.offset);
    }
  }

  MapParts& parts_;
  const Element root_;
  StepBudget budget_;
  TiledMap map_;
  bool infinite_ = false;
  int objects_ = 0;
};

}  // namespace

MapReader::MapReader(const std::set<std::filesystem::path>* allowed)
    : parts_(std::make_unique<MapParts>(allowed)) {}

MapReader::~MapReader() = default;

TiledMap MapReader::Read(const std::filesystem::path& file) {
  const Document document(parts_->Keep(file), "map");
  return LayerReader(*parts_, Element(document, document.root())).Read();
}

}  // namespace umwelt::tiled
