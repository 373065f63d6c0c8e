#include "services/content/definitions/materials.h"

#include <string>

namespace umwelt::content {
namespace {

constexpr NumberRange kBears{Dimension::kNumber, 0.001, 1'000'000};

v1::Phase ReadPhase(const YamlValue& value) {
  const std::string phase = value.OneOf({"solid", "liquid", "gas"});
  if (phase == "liquid") return v1::PHASE_LIQUID;
  return phase == "gas" ? v1::PHASE_GAS : v1::PHASE_UNSPECIFIED;
}

bulk::Materials ReadMaterials(const DefinitionIndex& definitions) {
  bulk::Materials materials = bulk::BuiltInMaterials();
  for (const auto& [key, definition] : definitions.all()) {
    const bool built_in = materials.contains(key);
    bulk::Material& material = materials[key];
    if (!definition.IsMap()) {
      material.density = definition.Number(kDensity);
      continue;
    }
    FieldReader fields(definition);
    if (const auto v = fields.Get("density", "Relative to water, or with a unit.")) {
      material.density = v->Number(kDensity);
    } else if (!built_in) {
      fields.ReportMissing("density");
    }
    if (const auto v = fields.Get("bears", "How many times its own mass a container of it bears."))
      material.load_ratio = v->Number(kBears);
    if (const auto v = fields.Get("tight", "A container of it holds liquids."))
      material.tight = v->Bool();
    if (const auto v = fields.Get("flexible", "A thing of it can be folded."))
      material.flexible = v->Bool();
    if (const auto v = fields.Get("phase", "Solid by default.")) material.phase = ReadPhase(*v);
  }
  return materials;
}

}  // namespace

Materials::Materials(const DefinitionIndex& definitions)
    : table_(ReadMaterials(definitions)), keys_(KeysOf(table_)) {}

std::string Materials::Resolve(const YamlValue& reference) const {
  std::string key = reference.Name();
  if (key.empty() || table_.contains(key)) return key;
  if (!reference.problems().MayHaveSkipped(key)) {
    reference.Report("unknown material " + Quote(key),
                     keys_.Suggest(key) + " Or define it under `materials`.");
  }
  return "";
}

}  // namespace umwelt::content
