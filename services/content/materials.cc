#include "services/content/materials.h"

#include <string_view>
#include <vector>

namespace umwelt::content {
namespace {

constexpr Range kBears{Dimension::kNumber, 0.001, 1'000'000};

v1::Phase ReadPhase(const Value& value) {
  const std::string phase = value.OneOf({"solid", "liquid", "gas"});
  if (phase == "liquid") return v1::PHASE_LIQUID;
  return phase == "gas" ? v1::PHASE_GAS : v1::PHASE_UNSPECIFIED;
}

}  // namespace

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

std::string ResolveMaterial(const Value& reference, const bulk::Materials& materials) {
  std::string key = reference.Name();
  if (key.empty() || materials.contains(key)) return key;
  if (!reference.problems().MayHaveSkipped(key)) {
    std::vector<std::string_view> keys;
    for (const auto& [known, material] : materials) keys.emplace_back(known);
    reference.Report("unknown material " + Quote(key),
                     OfferChoices(key, keys) + " Or define it under `materials`.");
  }
  return "";
}

}  // namespace umwelt::content
