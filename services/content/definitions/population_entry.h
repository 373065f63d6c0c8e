// One line of a population, a kit or a thing's contents, as it is written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/content/definitions/definitions.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

inline constexpr Range kCoordinate{Dimension::kLength, -100'000, 100'000};

struct Entry {
  Source source;
  // What each of its placements starts from: all but the id and the contents.
  v1::Placement pattern;
  // Empty unless the builder gave one.
  std::string id;
  int count = 1;
  std::vector<Entry> contents;
};

// Leaves out those whose kind is unknown.
std::vector<Entry> ReadEntries(const Value& list, const Index& kinds);

}  // namespace umwelt::content
