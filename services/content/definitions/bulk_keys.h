// The keys that give a kind, a Place or an exit its bulk. docs/bulk.md has their meanings.
#pragma once

#include <map>
#include <string>

#include "actors/rules/bulk/materials_and_shapes.h"
#include "services/content/definitions/materials.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

inline constexpr Range kAmount{Dimension::kVolume, 1e-6, 1e9};
inline constexpr double kUsualDoorwayM2 = 1.8;

// What a kind and its ancestors have said of its bulk.
class WrittenBulk {
 public:
  // Lays one more definition over it.
  void Merge(Fields& fields, const Materials& materials);

  // With all that was not written estimated. `kind` has the rest of its keys.
  v1::Bulk Settle(const v1::Kind& kind, const Materials& materials) const;

  // Reports what is impossible in a kind that has been settled.
  void Vet(const v1::Kind& kind, bool is_door) const;

 private:
  void Read(Fields& fields, const Materials& materials, bool entered);

  v1::Bulk given_;
  bool seat_ = false;
  // The keys that have been entered.
  std::map<std::string, Value> entered_;
};

// An area, or [width, height].
double ReadArea(const Value& value);

v1::Bulk ReadPlaceBulk(Fields& fields, const v1::Point& extent);

void SetUsualBulk(v1::Settings& settings);
void ReadBulkSettings(Fields& fields, v1::Settings& settings);

// Gives every exit its entrance, now that the doors are known.
void SettleExits(v1::World& world);

}  // namespace umwelt::content
