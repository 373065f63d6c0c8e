// Plausible bulk for mobs and objects, from their names, types and weights.
#pragma once

#include <optional>
#include <string_view>

#include "services/content/circle/source/records.h"
#include "umwelt/v1/bulk.pb.h"

namespace umwelt::circle {

// Each result has just enough for bulk::Estimate to work out the rest.
v1::Bulk GuessMob(const Mob& mob);
v1::Bulk GuessObject(const Object& object, bool container);

// A drink container or a fountain.
bool IsVessel(const Object& object);

// What a vessel begins with.
struct Drink {
  // A built-in kind, or empty if none is similar.
  std::string_view kind;
  double m3 = 0;
};

std::optional<Drink> DrinkIn(const Object& object);

}  // namespace umwelt::circle
