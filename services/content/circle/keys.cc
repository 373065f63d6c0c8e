#include "services/content/circle/keys.h"

#include <fmt/format.h>

#include "services/content/importing/slug.h"

namespace umwelt::circle {

std::string KeyOf(const Zone& zone) {
  return fmt::format("{}-{}", Slug(zone.name, "zone"), zone.number);
}

std::string KeyOf(const Room& room) {
  return fmt::format("{}-{}", Slug(room.name, "room"), room.number);
}

std::string KeyOf(const Mob& mob) {
  return fmt::format("{}-{}", Slug(mob.short_name, "mob"), mob.number);
}

std::string KeyOf(const Object& object, const Records& records) {
  const std::string key = fmt::format("{}-{}", Slug(object.short_name, "object"), object.number);
  const auto mob = records.mobs.find(object.number);
  return mob != records.mobs.end() && KeyOf(mob->second) == key ? key + "-object" : key;
}

}  // namespace umwelt::circle
