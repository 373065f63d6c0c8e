#include "actors/rules/percepts/ground_encoding.h"

#include "actors/rules/stimuli/media.h"

namespace umwelt {

void EncodeTerrain(const v1::Terrain& terrain, uint32_t number, v1::GroundPatch::Terrain& out) {
  out.set_number(number);
  out.set_key(terrain.key());
  out.set_speed(static_cast<float>(terrain.speed()));
  out.set_light(static_cast<float>(Passes(terrain, kLight)));
  out.set_appearance(terrain.appearance());
}

void AppendCell(Cell cell, uint32_t number, v1::GroundPatch& patch) {
  const auto row = static_cast<uint32_t>(cell.row);
  const auto column = static_cast<uint32_t>(cell.column);
  v1::GroundPatch::Run* run = patch.runs().empty() ? nullptr : &*patch.mutable_runs()->rbegin();
  if (run == nullptr || run->row() != row || run->column() + run->count() != column ||
      run->terrain() != number) {
    run = patch.add_runs();
    run->set_row(row);
    run->set_column(column);
    run->set_terrain(number);
  }
  run->set_count(run->count() + 1);
}

}  // namespace umwelt
