#include "services/content/tiled/warps.h"

#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/importing/slug.h"
#include "services/content/tiled/unique_keys.h"

namespace umwelt::tiled {
namespace {

// What a warp says of where it leads. Each may be null.
struct WarpTarget {
  const CustomProperty* map;
  const CustomProperty* x;
  const CustomProperty* y;
  const CustomProperty* object;
};

// A name such as "To the Inn" says more than the title of the map that has the inn.
std::string DirectionOf(const Label& warp, const Site& to) {
  const std::string name = Lowercase(warp.name);
  const std::string beyond = Slug(to.title, Slug(to.key, "map"));
  std::string word = name.starts_with("to ") ? Slug(name.substr(3), beyond) : beyond;
  return std::string(CompassDirection(word).value_or(word));
}

class WarpTracer {
 public:
  WarpTracer(const TiledImport& request, const Atlas& atlas, Site& site, Warnings& warnings)
      : request_(request), atlas_(atlas), site_(site), warnings_(warnings) {}

  std::optional<WarpExit> Trace(const DrawnObject& warp) {
    const Label& label = warp.label;
    const Vocabulary& names = request_.vocabulary;
    WarpTarget target = {names.dest_map.In(label), names.dest_x.In(label), names.dest_y.In(label),
                         names.dest_object.In(label)};
    ReportUnread(label, {target.map, target.x, target.y, target.object}, "warps", warnings_);
    WarpExit exit{.to = FindDestination(label, target), .source = label.source};
    if (exit.to == nullptr) return std::nullopt;
    exit.figure = warp.figure;
    exit.cells = site_.CellsOf(warp);
    if (!site_.walkable.Overlaps(exit.cells)) MakeEnterable(exit);
    exit.direction = directions_.Take(DirectionOf(label, *exit.to));
    exit.arrival = FindArrival(label, target, *exit.to);
    return exit;
  }

 private:
  const Site* FindDestination(const Label& warp, WarpTarget& target) const {
    if (target.map == nullptr || target.map->value.empty()) {
      if (target.x != nullptr || target.y != nullptr || target.object != nullptr) return &site_;
      warnings_.Count(warp.source, "warps with no destination are left out (see --dest-map)");
      return nullptr;
    }
    if (const Site* to = atlas_.Find(target.map->value, site_.file)) return to;
    // A `target` may also be an object of the same map.
    if (target.x == nullptr && target.object == nullptr &&
        site_.landmarks.contains(FoldName(target.map->value)) &&
        FoldName(target.map->value) != FoldName(warp.name)) {
      target.object = target.map;
      return &site_;
    }
    warnings_.Count(warp.source, "warps to missing maps are left out",
                    content::Quote(target.map->value));
    return nullptr;
  }

  std::optional<Cell> FindArrival(const Label& warp, const WarpTarget& target,
                                  const Site& to) const {
    if (target.x != nullptr && target.y != nullptr) {
      const std::optional<double> x = ParseCoordinate(target.x->value);
      const std::optional<double> y = ParseCoordinate(target.y->value);
      const Vec unit = request_.dest_in_pixels ? to.tile_size : Vec{1, 1};
      if (x && y)
        return CellUnder({(*x / unit.x) - to.origin.column, (*y / unit.y) - to.origin.row});
    } else if (target.object != nullptr) {
      const auto found = to.landmarks.find(FoldName(target.object->value));
      if (found != to.landmarks.end()) return found->second;
    }
    const bool tried = target.x != nullptr || target.y != nullptr || target.object != nullptr;
    warnings_.Count(warp.source, tried
                                     ? "warps land at a spot that cannot be read, so it is left out"
                                     : "warps do not say where they land (see --dest-x)");
    if (to.starts.empty()) return std::nullopt;
    return CellUnder(to.starts.front().figure.Centre());
  }

  // Games often draw a door on a wall, and take it as soon as the player touches it.
  void MakeEnterable(WarpExit& exit) {
    std::vector<Cell> doorway;
    for (const CellRun& run : exit.cells) {
      for (Cell cell = {run.first, run.row}; cell.column <= run.last; ++cell.column) {
        if (site_.walkable.Adjoins(cell)) doorway.push_back(cell);
      }
    }
    for (const Cell cell : doorway) {
      site_.ground.cells[site_.ground.IndexOf(cell)] = 0;
      site_.walkable.Add(cell);
      warnings_.Count(exit.source, "blocked cells become floor, so that a warp can be entered");
    }
    if (!doorway.empty()) return;
    const Cell nearest = site_.walkable.NearestTo(CellUnder(exit.figure.Centre()));
    exit.figure.closed = false;
    exit.cells = {{nearest.row, nearest.column, nearest.column}};
    warnings_.Count(exit.source, "warps that are out of reach move to the nearest free cell");
  }

  const TiledImport& request_;
  const Atlas& atlas_;
  Site& site_;
  Warnings& warnings_;
  UniqueKeys directions_;
};

}  // namespace

std::vector<WarpExit> TraceWarps(const TiledImport& request, const Atlas& atlas, Site& site,
                                 Warnings& warnings) {
  WarpTracer tracer(request, atlas, site, warnings);
  std::vector<WarpExit> exits;
  for (const DrawnObject& warp : site.warps) {
    if (std::optional<WarpExit> exit = tracer.Trace(warp)) exits.push_back(*std::move(exit));
  }
  return exits;
}

void SettleArrival(WarpExit& exit, Warnings& warnings) {
  if (!exit.arrival || exit.to->walkable.Contains(*exit.arrival)) return;
  warnings.Count(exit.source,
                 exit.to->ground.box().Contains(*exit.arrival)
                     ? "warps that land on a blocked cell land on the nearest free one"
                     : "warps that land outside their map land on the nearest free cell (see "
                       "--dest-pixels)");
  exit.arrival = exit.to->walkable.NearestTo(*exit.arrival);
}

}  // namespace umwelt::tiled
