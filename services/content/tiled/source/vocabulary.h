// The names that games give to layers, objects and properties. docs/importing.md lists them.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/tiled/source/label.h"

namespace umwelt::tiled {

// Names for one thing. Case, blanks and punctuation do not count.
class Synonyms {
 public:
  Synonyms(std::initializer_list<std::string_view> names);

  // It is then preferred to the others.
  void Add(std::string_view name);

  // For a name or a class. It may be followed by a number, a plural's s, or a word such as "layer".
  bool Match(std::string_view name) const;
  // The first of these properties that the label has. Null if it has none.
  const CustomProperty* In(const Label& label) const;

 private:
  std::vector<std::string> folded_;
};

enum class ObjectRole { kNone, kWarp, kSpawn, kStart };

struct Vocabulary {
  // Of layers, classes and boolean properties.
  Synonyms collision = {"collision",  "collisions", "collide",    "collides",  "collider",
                        "collidable", "obstacle",   "wall",       "solid",     "blocked",
                        "blocking",   "blocker",    "impassable", "unwalkable"};
  Synonyms walkable = {"walkable", "passable"};

  // Of objects, and of the layers that they are in.
  Synonyms warp = {"warp", "portal", "teleport", "teleporter", "door", "exit", "transition"};
  Synonyms spawn = {"spawn", "spawner", "monster", "mob", "enemy", "enemies", "creature"};
  Synonyms start = {"start",        "starting", "start position", "player", "player start",
                    "player spawn", "hero"};

  // Of properties.
  Synonyms terrain = {"terrain"};
  Synonyms title = {"name", "title"};
  Synonyms dest_map = {"dest_map", "destination_map", "target_map", "to_map", "map", "destination",
                       "dest",     "target",          "to",         "level"};
  Synonyms dest_x = {"dest_x", "destination_x", "target_x", "to_x", "x"};
  Synonyms dest_y = {"dest_y", "destination_y", "target_y", "to_y", "y"};
  Synonyms dest_object = {"dest_object", "target_object", "target_spawn", "entrance", "spawn"};
  Synonyms creature = {"kind", "creature", "monster", "mob", "enemy", "species", "spawn_type"};
  Synonyms count = {"max_beings", "count", "spawn_count", "amount", "quantity", "max"};
  Synonyms respawn = {"respawn", "respawn_time", "respawn_delay"};
  Synonyms respawn_ms = {"respawn_ms", "death"};

  ObjectRole RoleOf(const Label& object, const Label& layer) const;
};

}  // namespace umwelt::tiled
