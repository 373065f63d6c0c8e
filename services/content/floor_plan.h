// Where things can be in one Place. It turns written spots and areas into metres, and checks them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/ground/cell.h"
#include "services/content/definitions/spots.h"
#include "services/content/terrains.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

class FloorPlan {
 public:
  FloorPlan(const v1::Place& place, const TerrainTable& terrains, Problems& problems);

  bool has_room() const { return !walkable_.empty(); }

  // These two return nothing after reporting a problem. An area may reach beyond the Place.
  std::optional<Vec> Locate(const WrittenSpot& spot) const;
  std::optional<v1::Area> Locate(const WrittenArea& area) const;

  // These two report it if `what`, such as "the exit", has nowhere to stand. The second returns
  // the spot nearest to the area's middle that can be walked.
  void CheckWalkable(Vec spot, std::string_view what, SourceLocation source) const;
  std::optional<Vec> FindWalkable(const v1::Area& area, std::string_view what,
                                  SourceLocation source) const;

  // The centre of the nearest cell that can be walked. The Place must have room.
  Vec NearestWalkable(Vec spot) const;

 private:
  // Cells that follow each other, as indexes that count row by row.
  struct Stretch {
    int first;
    int last;
  };

  Cell CellAt(Vec spot) const;
  std::optional<Vec> InMetres(const WrittenSpot& spot) const;
  std::optional<int> NearestColumn(Cell cell, int first, int last) const;
  std::optional<Vec> NearestInRow(Vec spot, const v1::Area& area, int row) const;
  std::optional<Vec> NearestIn(Vec spot, const v1::Area& area) const;

  Problems& problems_;
  std::string key_;
  Vec extent_;
  bool has_ground_;
  // A Place without ground counts as one cell.
  int columns_ = 1;
  int rows_ = 1;
  Vec cell_;
  // The north-west one.
  Vec corner_;
  // In order.
  std::vector<Stretch> walkable_;
};

// By Place. One whose size or ground is invalid has none.
using FloorPlans = std::map<std::string, FloorPlan>;

}  // namespace umwelt::content
