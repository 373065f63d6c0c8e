// The value of a property, an attribute or a memory.
#pragma once

#include <string>
#include <variant>

#include <fmt/format.h>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

using Value = std::variant<double, std::string>;

inline Value ValueOf(const v1::Property& property) {
  return property.has_text() ? Value(property.text()) : Value(property.number());
}

inline std::string TextOf(const Value& value) {
  return std::visit([](const auto& each) { return fmt::to_string(each); }, value);
}

inline v1::Property MakeProperty(const std::string& name, const Value& value) {
  v1::Property property;
  property.set_name(name);
  if (const auto* text = std::get_if<std::string>(&value)) {
    property.set_text(*text);
  } else {
    property.set_number(std::get<double>(value));
  }
  return property;
}

}  // namespace umwelt
