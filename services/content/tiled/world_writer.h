// Maps as world files.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "services/content/tiled/atlas.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::tiled {

struct WrittenWorld {
  std::map<std::filesystem::path, std::string> files;
  // Without the warnings.
  v1::ImportReport counts;
};

// Throws MapError.
WrittenWorld WriteWorld(const TiledImport& request, double cell_side, Atlas& atlas,
                        Warnings& warnings);

}  // namespace umwelt::tiled
