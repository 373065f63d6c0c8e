#include "services/content/tiled/source/painted_ground.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

namespace umwelt::tiled {
namespace {

// What a layer, a tile or an object says of the cells under it.
struct Marking {
  std::optional<bool> collides;
  // Empty if it names none.
  std::string_view terrain;
  SourceLocation source;

  bool blocks() const { return collides.value_or(false); }
  bool paints() const { return blocks() || !terrain.empty(); }

  // With what it inherits. `collides: false` holds for everything inside.
  Marking Within(const Marking& outer) const {
    Marking both = *this;
    if (!collides || outer.collides == false) both.collides = outer.collides;
    const bool stands_out = both.blocks() != outer.blocks();
    if (terrain.empty() && !stands_out) {
      both.terrain = outer.terrain;
      both.source = outer.source;
    }
    return both;
  }
};

// Games often give such a property no value.
bool IsSetOn(const CustomProperty& property) {
  const std::string value = FoldName(property.value);
  return value != "false" && value != "0" && value != "no";
}

// Cells of one terrain.
struct Stroke {
  uint8_t terrain;
  std::vector<CellRun> runs;
};

class TerrainPainter {
 public:
  TerrainPainter(const TiledMap& map, const Vocabulary& vocabulary, const std::string& blocked)
      : map_(map), vocabulary_(vocabulary), blocked_(blocked) {
    grid_.columns = map.columns();
    grid_.rows = map.rows();
    grid_.terrains.push_back({"floor", map.label.source});
    grid_.cells.resize(grid_.IndexOf(grid_.box().last) + 1);
  }

  PaintedGround Paint() && {
    std::vector<Marking> markings;
    for (const MapLayer& layer : map_.layers) {
      const Marking own = MarkingOf(layer.label);
      markings.push_back(layer.group ? own.Within(markings[*layer.group]) : own);
    }
    // Layers of collision come last, because their place in the order is arbitrary.
    for (const bool blocks : {false, true}) {
      for (size_t i = 0; i < markings.size(); ++i) {
        if (markings[i].blocks() == blocks) PaintLayer(map_.layers[i], markings[i]);
      }
    }
    if (grid_.used.empty() && !grid_.missing.empty()) {
      v1::Problem problem = grid_.missing.front()->missing.value_or(v1::Problem());
      *problem.mutable_message() += ", and only its tiles could say what blocks the way";
      throw MapError(std::move(problem));
    }
    return std::move(grid_);
  }

 private:
  Marking MarkingOf(const Label& label) const {
    Marking marking{.source = label.source};
    if (const CustomProperty* collides = vocabulary_.collision.In(label)) {
      marking.collides = IsSetOn(*collides);
    } else if (const CustomProperty* walkable = vocabulary_.walkable.In(label)) {
      marking.collides = !IsSetOn(*walkable);
    } else if (vocabulary_.collision.Match(label.name) || vocabulary_.collision.Match(label.type)) {
      marking.collides = true;
    }
    if (const CustomProperty* terrain = vocabulary_.terrain.In(label)) {
      marking.terrain = terrain->value;
    }
    return marking;
  }

  void PaintLayer(const MapLayer& layer, const Marking& marking) {
    if (marking.paints() && layer.sort != MapLayer::Sort::kImage) grid_.used.insert(&layer.label);
    // By gid: the cells that the tile paints, from the one that it is in.
    std::unordered_map<uint32_t, std::vector<Stroke>> stamps;
    for (const TileChunk& chunk : layer.chunks) {
      auto gid = chunk.gids.begin();
      for (int row = chunk.box.first.row; row <= chunk.box.last.row; ++row) {
        for (int column = chunk.box.first.column; column <= chunk.box.last.column;
             ++column, ++gid) {
          if (*gid == 0) continue;
          const auto [stamp, fresh] = stamps.try_emplace(*gid);
          if (fresh) stamp->second = MakeStamp(PlacedTile(map_.tilesets, *gid), layer, marking);
          Apply(stamp->second, {column, row}, layer.label.source);
        }
      }
    }
    for (const DrawnObject& object : layer.objects) PaintObject(object, layer, marking);
  }

  std::vector<Stroke> MakeStamp(const PlacedTile& tile, const MapLayer& layer,
                                const Marking& of_layer) {
    constexpr int64_t kStepsForStamp = 256;
    budget_.Spend(kStepsForStamp + tile.definition().steps, layer.label.source);
    NoteUse(&tile.tileset());
    const Marking marking = MarkingOf(tile.definition().label).Within(of_layer);
    // In a layer of collision, any tile fills its cell.
    const bool shaped = !tile.definition().shapes.empty() && !of_layer.blocks();
    std::vector<Stroke> strokes;
    const CellBox reach = {{-grid_.columns, -grid_.rows}, {grid_.columns, grid_.rows}};
    const auto add = [&](Figure figure, const Marking& paint) {
      for (Vec& point : figure.Move(layer.offset).points) {
        point = {point.x / map_.tile_size.x, point.y / map_.tile_size.y};
      }
      AddStroke(figure, paint, reach, strokes);
    };
    add(Figure::Rectangle(map_.tile_size), shaped ? of_layer : marking);
    if (shaped) {
      // An image that is larger than its cell stands on the cell's bottom left corner.
      const Vec size = tile.tileset().fits_grid ? map_.tile_size : tile.size();
      const Vec corner = tile.tileset().offset + Vec{0, map_.tile_size.y - size.y};
      for (TileShape& shape : tile.ShapesWithin(size)) {
        add(shape.figure.Move(corner), MarkingOfShape(shape, tile.definition().label, of_layer));
      }
    }
    if (!strokes.empty()) grid_.used.insert(&layer.label);
    return strokes;
  }

  // A shape on a tile is collision, unless it or its owner says otherwise.
  Marking MarkingOfShape(const TileShape& shape, const Label& owner,
                         const Marking& of_layer) const {
    Marking marking = MarkingOf(shape.label).Within(MarkingOf(owner));
    if (!marking.collides && marking.terrain.empty()) marking.collides = true;
    return marking.Within(of_layer);
  }

  void PaintObject(const DrawnObject& object, const MapLayer& layer, const Marking& of_layer) {
    if (vocabulary_.RoleOf(object.label, layer.label) != ObjectRole::kNone &&
        !MarkingOf(object.label).paints()) {
      return;
    }
    NoteUse(object.tileset);
    std::vector<Stroke> strokes;
    if (object.shapes.empty()) {
      AddStroke(map_.InCells(object.figure), MarkingOf(object.label).Within(of_layer), grid_.box(),
                strokes);
    }
    for (const TileShape& shape : object.shapes) {
      AddStroke(map_.InCells(shape.figure), MarkingOfShape(shape, object.label, of_layer),
                grid_.box(), strokes);
    }
    if (!strokes.empty()) grid_.used.insert(&object.label);
    Apply(strokes, map_.cells.first, object.label.source);
  }

  void NoteUse(const Tileset* tileset) {
    if (tileset != nullptr && tileset->missing && noted_.insert(tileset).second) {
      grid_.missing.push_back(tileset);
    }
  }

  void AddStroke(const Figure& figure, const Marking& marking, CellBox clip,
                 std::vector<Stroke>& strokes) {
    if (!marking.paints()) return;
    std::vector<CellRun> runs = Cover(figure, clip, budget_, map_.label.source);
    if (!runs.empty()) strokes.push_back({TerrainOf(marking), std::move(runs)});
  }

  uint8_t TerrainOf(const Marking& marking) {
    const std::string_view name = marking.terrain.empty() ? blocked_ : marking.terrain;
    std::vector<NamedTerrain>& terrains = grid_.terrains;
    const auto index = static_cast<size_t>(std::ranges::find(terrains, name, &NamedTerrain::name) -
                                           terrains.begin());
    if (index == kMaxMapTerrains) {
      throw MapError(marking.source,
                     fmt::format("the map has more than {} terrains", kMaxMapTerrains),
                     "Let those that are alike share a name.");
    }
    if (index == terrains.size()) terrains.push_back({std::string(name), marking.source});
    terrains[index].solid |= marking.blocks();
    return static_cast<uint8_t>(index);
  }

  // `origin` is the cell of the map, by Tiled's numbers, from which the runs are measured.
  void Apply(const std::vector<Stroke>& strokes, Cell origin, SourceLocation source) {
    const int east = origin.column - map_.cells.first.column;
    const int south = origin.row - map_.cells.first.row;
    for (const Stroke& stroke : strokes) {
      for (const CellRun& run : stroke.runs) {
        budget_.Spend(run.last - run.first + 1, source);
        const Cell first = {std::max(run.first + east, 0), run.row + south};
        const int count = std::min(run.last + east + 1, grid_.columns) - first.column;
        if (count > 0 && grid_.box().Contains(first)) {
          std::fill_n(&grid_.cells[grid_.IndexOf(first)], count, stroke.terrain);
        }
      }
    }
  }

  const TiledMap& map_;
  const Vocabulary& vocabulary_;
  const std::string_view blocked_;
  StepBudget budget_;
  std::set<const Tileset*> noted_;
  PaintedGround grid_;
};

}  // namespace

PaintedGround PaintGround(const TiledMap& map, const Vocabulary& vocabulary,
                          const std::string& blocked) {
  return TerrainPainter(map, vocabulary, blocked).Paint();
}

}  // namespace umwelt::tiled
