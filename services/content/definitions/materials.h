// The built-in table of materials, as a world retunes and extends it.
#pragma once

#include <string>

#include "actors/rules/bulk/materials_and_shapes.h"
#include "services/content/definitions/definitions.h"

namespace umwelt::content {

inline constexpr NumberRange kDensity{Dimension::kNumber, 0.000'01, 1000};

class Materials {
 public:
  explicit Materials(const DefinitionIndex& definitions);
  Materials(const Materials&) = delete;
  Materials& operator=(const Materials&) = delete;

  const bulk::Materials& table() const { return table_; }

  // The key that `reference` names. If that is undefined, reports it and returns "".
  std::string Resolve(const YamlValue& reference) const;

 private:
  const bulk::Materials table_;
  const Choices keys_;
};

}  // namespace umwelt::content
