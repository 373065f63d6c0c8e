// A world's `settings`. Their defaults are in built_in/settings.yaml.
#pragma once

#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

inline constexpr NumberRange kDistance{Dimension::kLength, 0.01, 100'000};

v1::Settings DefaultSettings();
void ReadSettings(const YamlValue& value, v1::Settings& settings);

}  // namespace umwelt::content
