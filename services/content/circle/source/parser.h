// Reads the records of one .wld, .mob, .obj, .zon or .shp file.
#pragma once

#include "services/content/circle/source/records.h"
#include "services/content/circle/source/scanner.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

void ParseRooms(Scanner& in, Records& records, Warnings& warnings);
void ParseMobs(Scanner& in, Records& records, Warnings& warnings);
void ParseObjects(Scanner& in, Records& records, Warnings& warnings);
void ParseZones(Scanner& in, Records& records, Warnings& warnings);
// Call it after the mobs and the objects. A shop that cannot be read is only a warning.
void ParseShops(Scanner& in, Records& records, Warnings& warnings);

}  // namespace umwelt::circle
