// The protocol's enums as metrics and logs name them: "not_perceived", "slow_reader".
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/generated_enum_reflection.h>

#include "actors/rules/language/text.h"

namespace umwelt {

// The enum's first value must be PREFIX_UNSPECIFIED, which also stands for any unknown value.
template <typename Enum>
std::string_view EnumLabel(Enum value) {
  static const std::map<int, std::string> labels = [] {
    const auto& type = *google::protobuf::GetEnumDescriptor<Enum>();
    const size_t prefix_size = type.value(0)->name().rfind('_') + 1;
    std::map<int, std::string> made;
    for (int i = 0; i < type.value_count(); ++i) {
      made[type.value(i)->number()] = Lowercase(type.value(i)->name().substr(prefix_size));
    }
    return made;
  }();
  const auto found = labels.find(value);
  return found == labels.end() ? labels.at(0) : found->second;
}

}  // namespace umwelt
