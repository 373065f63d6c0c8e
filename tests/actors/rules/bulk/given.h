// A short way to write what a builder would enter.
#pragma once

#include <map>
#include <string>

#include "actors/rules/bulk/estimate.h"

namespace umwelt::bulk {

inline constexpr v1::Bulk::Role kSolid = v1::Bulk::ROLE_UNSPECIFIED;
inline constexpr v1::Bulk::Role kContainer = v1::Bulk::ROLE_CONTAINER;
inline constexpr v1::Bulk::Role kCreature = v1::Bulk::ROLE_CREATURE;
inline constexpr v1::Bulk::Role kSeat = v1::Bulk::ROLE_SEAT;

// `measures` go by their fields' names, or "entrance".
inline v1::Bulk Given(v1::Bulk::Role role, const std::string& material,
                      const std::map<std::string, double>& measures,
                      const std::string& shape = "") {
  v1::Bulk given;
  given.set_role(role);
  const auto choose = [](v1::Bulk::Choice& choice, const std::string& key) {
    choice.set_key(key);
    choice.set_entered(true);
  };
  if (!material.empty()) choose(*given.mutable_material(), material);
  if (!shape.empty()) choose(*given.mutable_shape(), shape);
  for (const auto& [name, value] : measures) {
    v1::Measure& measure =
        name == "entrance" ? *given.add_entrances()->mutable_area()
                           : dynamic_cast<v1::Measure&>(*v1::Bulk::GetReflection()->MutableMessage(
                                 &given, v1::Bulk::descriptor()->FindFieldByName(name)));
    measure.set_value(value);
    measure.set_entered(true);
  }
  return given;
}

}  // namespace umwelt::bulk
