#include "actors/rules/bulk/materials_and_shapes.h"

#include <array>
#include <numbers>

#include "actors/rules/core/find.h"

namespace umwelt::bulk {
namespace {

constexpr auto kShapes = std::to_array<Shape>({
    {"cube", 1},
    {"box", 0.6 * 0.4},
    {"sphere", std::numbers::pi / 6, 1.5},
    // Fifty times as long as it is thick.
    {"rod", std::numbers::pi / 4 / (50 * 50)},
    {"sheet", 0.7 / 200},
    // 70 kg at 1.75 m.
    {"humanoid", 0.07 / (1.75 * 1.75 * 1.75), 2.5, 0.5},
    // 40 kg at 1.3 m from nose to rump.
    {"quadruped", 0.018, 4, 0.3},
    {"winged", 0.006, 6, 0.3},
    {"serpent", 0.0004, 1.5, 0.1},
    {"fish", 0.012, 2, 0.1},
    {"crawler", 0.02, 5, 1},
    {"blob", 0.3, 1, 0.5},
});

Material Fluid(double density, v1::Phase phase) { return {.density = density, .phase = phase}; }

}  // namespace

const Materials& BuiltInMaterials() {
  static const Materials kTable = {
      {"wood", {0.7, 20}},
      {"wicker", {0.2, 30}},
      {"paper", {0.8, 10}},
      {"bone", {1.8, 10}},
      {"flesh", {1, 10}},
      {"food", {0.8, 2}},
      {"wax", {0.9, 3, true}},
      {"ice", {0.92, 3, true}},
      {"clay", {2, 10, true}},
      {"glass", {2.5, 10, true}},
      {"stone", {2.6, 10, true}},
      {"gem", {3.5, 10, true}},
      {"iron", {7.8, 20, true}},
      {"steel", {7.85, 40, true}},
      {"brass", {8.5, 15, true}},
      {"bronze", {8.8, 20, true}},
      {"copper", {8.96, 15, true}},
      {"silver", {10.5, 10, true}},
      {"lead", {11.3, 3, true}},
      {"gold", {19.3, 5, true}},
      {"cotton", {0.1, 50, false, true}},
      {"cloth", {0.3, 50, false, true}},
      {"hemp", {0.6, 100, false, true}},
      {"leather", {0.9, 40, false, true}},
      {"water", Fluid(1, v1::PHASE_LIQUID)},
      {"oil", Fluid(0.92, v1::PHASE_LIQUID)},
      {"alcohol", Fluid(0.79, v1::PHASE_LIQUID)},
      {"mercury", Fluid(13.5, v1::PHASE_LIQUID)},
      {"air", Fluid(0.0012, v1::PHASE_GAS)},
      {"methane", Fluid(0.0007, v1::PHASE_GAS)},
  };
  return kTable;
}

std::span<const Shape> Shapes() { return kShapes; }

const Shape* FindShape(std::string_view key) { return FindBy(kShapes, key, &Shape::key); }

}  // namespace umwelt::bulk
