// The keys that give a kind, a Place or an exit its bulk. docs/bulk.md has their meanings.
#pragma once

#include <map>
#include <string>

#include "actors/rules/bulk/materials_and_shapes.h"
#include "services/content/definitions/materials.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

inline constexpr NumberRange kAmount{Dimension::kVolume, 1e-6, 1e9};
inline constexpr NumberRange kPortion{Dimension::kShare, 0, 1};

// The bulk keys of a kind and its ancestors.
class WrittenBulk {
 public:
  // Applies one more definition, which overrides the earlier ones.
  void Merge(FieldReader& fields, const Materials& materials);

  // The bulk, with estimates for whatever was not written. `kind` must have its other keys.
  v1::Bulk Estimate(const v1::Kind& kind, const Materials& materials) const;

  // Reports impossible values. `kind` must have the result of Estimate.
  void Validate(const v1::Kind& kind, bool is_door) const;

 private:
  void Read(FieldReader& fields, const Materials& materials, bool entered);

  v1::Bulk given_;
  bool seat_ = false;
  // The keys that have been entered.
  std::map<std::string, YamlValue> entered_;
};

// An area, or [width, height].
double ReadArea(const YamlValue& value);

v1::Bulk ReadPlaceBulk(FieldReader& fields, const v1::Point& extent);

// Gives every exit its entrance, now that the doors are known.
void SetExitEntrances(v1::World& world);

}  // namespace umwelt::content
