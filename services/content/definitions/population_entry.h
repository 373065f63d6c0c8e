// One line of a population, a kit or a thing's contents, as it is written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/content/definitions/definitions.h"
#include "services/content/definitions/spots.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// For a kind that does not stack.
inline constexpr int kMaxEntryCount = 10'000;

struct PopulationEntry {
  SourceLocation source;
  // The fields that its placements share: all but the id and the contents.
  v1::Placement pattern;
  // These go into the pattern once the Place is known.
  std::optional<WrittenSpot> at;
  std::optional<WrittenArea> area;
  // Empty unless the builder gave one.
  std::string id;
  int count = 1;
  std::vector<PopulationEntry> contents;
};

// Leaves out entries whose kind is unknown.
std::vector<PopulationEntry> ReadPopulationEntries(const YamlValue& list,
                                                   const DefinitionIndex& kinds);

}  // namespace umwelt::content
