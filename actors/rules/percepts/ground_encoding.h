// From cells to the protocol's messages.
#pragma once

#include <cstdint>

#include "actors/rules/ground/ground.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

void EncodeTerrain(const v1::Terrain& terrain, uint32_t number, v1::GroundPatch::Terrain& out);
// Lengthens the patch's last run if it can, so cells are best added row by row.
void AppendCell(Cell cell, uint32_t number, v1::GroundPatch& patch);

}  // namespace umwelt
