// Reads the records of one .wld, .mob, .obj or .zon file.
#pragma once

#include "services/content/circle/records.h"
#include "services/content/circle/scanner.h"
#include "services/content/circle/warnings.h"

namespace umwelt::circle {

void ParseRooms(Scanner& in, Records& records, Warnings& warnings);
void ParseMobs(Scanner& in, Records& records, Warnings& warnings);
void ParseObjects(Scanner& in, Records& records, Warnings& warnings);
void ParseZones(Scanner& in, Records& records, Warnings& warnings);

}  // namespace umwelt::circle
