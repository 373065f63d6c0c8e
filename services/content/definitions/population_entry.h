// One line of a population, a kit or a thing's contents, as it is written.
#pragma once

#include <string>
#include <vector>

#include "services/content/definitions/definitions.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

inline constexpr NumberRange kCoordinate{Dimension::kLength, -100'000, 100'000};

struct PopulationEntry {
  SourceLocation source;
  // The fields that its placements share: all but the id and the contents.
  v1::Placement pattern;
  // Empty unless the builder gave one.
  std::string id;
  int count = 1;
  std::vector<PopulationEntry> contents;
};

// Leaves out entries whose kind is unknown.
std::vector<PopulationEntry> ReadPopulationEntries(const YamlValue& list,
                                                   const DefinitionIndex& kinds);

}  // namespace umwelt::content
