#include "services/content/definitions/materials.h"

#include <string>

namespace umwelt::content {
namespace {

constexpr Range kBears{Dimension::kNumber, 0.001, 1'000'000};

v1::Phase ReadPhase(const Value& value) {
  const std::string phase = value.OneOf({"solid", "liquid", "gas"});
  if (phase == "liquid") return v1::PHASE_LIQUID;
  return phase == "gas" ? v1::PHASE_GAS : v1::PHASE_UNSPECIFIED;
}

bulk::Materials ReadMaterials(const Index& definitions) {
  bulk::Materials materials = bulk::BuiltInMaterials();
  for (const auto& [key, definition] : definitions.all()) {
    const bool built_in = materials.contains(key);
    bulk::Material& material = materials[key];
    if (!definition.IsMap()) {
      material.density = definition.Number(kDensity);
      continue;
    }
    Fields fields(definition);
    if (const auto v = built_in ? fields["density"] : fields.Require("density")) {
      material.density = v->Number(kDensity);
    }
    if (const auto v = fields["bears"]) material.bears = v->Number(kBears);
    if (const auto v = fields["tight"]) material.tight = v->Switch();
    if (const auto v = fields["flexible"]) material.flexible = v->Switch();
    if (const auto v = fields["phase"]) material.phase = ReadPhase(*v);
  }
  return materials;
}

}  // namespace

Materials::Materials(const Index& definitions)
    : table_(ReadMaterials(definitions)), keys_(KeysOf(table_)) {}

std::string Materials::Resolve(const Value& reference) const {
  std::string key = reference.Name();
  if (key.empty() || table_.contains(key)) return key;
  if (!reference.problems().MayHaveSkipped(key)) {
    reference.Report("unknown material " + Quote(key),
                     keys_.Offer(key) + " Or define it under `materials`.");
  }
  return "";
}

}  // namespace umwelt::content
