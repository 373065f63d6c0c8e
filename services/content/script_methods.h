// The name of every method that a script can call. A new one must be added here, or `check` warns
// of each call of it.
#pragma once

#include <array>
#include <string_view>

namespace umwelt::content {

// Those of entities, Places, services, minds and percepts.
inline constexpr auto kWorldMethods = std::to_array<std::string_view>(
    {"all",         "blame",   "block",        "blocks",   "cancel",   "contains",    "count_of",
     "create",      "destroy", "distance",     "emit",     "enter",    "every",       "find",
     "fits",        "id",      "influence",    "instance", "is",       "is_clear",    "is_walkable",
     "join",        "kill",    "leave",        "lift",     "move",     "mute",        "near",
     "near_beyond", "notify",  "propose",      "say",      "schedule", "seems_to_be", "send",
     "set_terrain", "share",   "show",         "split",    "take",     "teleport",    "terrain_at",
     "unblock",     "under",   "walkable_near"});

inline constexpr auto kIndexMethods =
    std::to_array<std::string_view>({"clear", "get", "range", "rank", "remove", "set", "size"});

inline constexpr auto kStringMethods = std::to_array<std::string_view>(
    {"byte", "char", "find", "format", "gmatch", "gsub", "len", "lower", "match", "pack",
     "packsize", "rep", "reverse", "sub", "unpack", "upper"});

// A method's argument that is the key of a definition.
struct KeyArgument {
  enum class Sort { kKind, kPlace, kInfluence };

  std::string_view method;
  Sort sort = Sort::kKind;
  // From 0.
  int position = 0;
};

inline constexpr auto kKeyArguments = std::to_array<KeyArgument>({
    {"all"},
    {"count_of"},
    {"create"},
    {"find"},
    {"is"},
    {"near", KeyArgument::Sort::kKind, 2},
    {"near_beyond", KeyArgument::Sort::kKind, 2},
    {"seems_to_be"},
    {"take"},
    {"enter", KeyArgument::Sort::kPlace},
    {"teleport", KeyArgument::Sort::kPlace},
    {"influence", KeyArgument::Sort::kInfluence},
    {"lift", KeyArgument::Sort::kInfluence},
    {"under", KeyArgument::Sort::kInfluence},
});

}  // namespace umwelt::content
