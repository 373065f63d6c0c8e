// The Lua by which a converted world's mobs fight and its shopkeepers trade.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "services/content/circle/source/records.h"

namespace umwelt::circle {

// By their paths in the world's folder.
std::map<std::filesystem::path, std::string> ScriptsFor(const Records& records);

// What the scripts call a type of object: "weapon".
std::string SortOf(int type);

}  // namespace umwelt::circle
