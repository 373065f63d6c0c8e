// The built-in table of materials, as a world retunes and extends it.
#pragma once

#include <string>

#include "actors/rules/bulk/tables.h"
#include "services/content/definitions.h"

namespace umwelt::content {

inline constexpr Range kDensity{Dimension::kNumber, 0.000'01, 1000};

bulk::Materials ReadMaterials(const Index& definitions);

// The key that `reference` names, or after a report nothing.
std::string ResolveMaterial(const Value& reference, const bulk::Materials& materials);

}  // namespace umwelt::content
