// The materials and shapes that estimates start from.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "umwelt/v1/bulk.pb.h"

namespace umwelt::bulk {

struct Material {
  // Water is 1.
  double density = 1;
  // How many times its own mass a container of it bears.
  double load_ratio = 10;
  // Whether a container of it holds liquids and gases.
  bool tight = false;
  bool flexible = false;
  v1::Phase phase = v1::PHASE_UNSPECIFIED;
};

using Materials = std::map<std::string, Material, std::less<>>;

const Materials& BuiltInMaterials();

struct Shape {
  std::string_view key;
  // The shape's volume, as a share of the cube of its longest dimension.
  double fill;
  // The widest cross-section, as a multiple of the mean one.
  double spread = 1;
  // The share of its own mass that a creature of this shape can carry. Zero for other shapes.
  double carry_ratio = 0;
};

std::span<const Shape> Shapes();
// Null if there is none.
const Shape* FindShape(std::string_view key);

}  // namespace umwelt::bulk
