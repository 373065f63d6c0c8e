// Everything that a world's files define, by key, before any of it is read.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// The key of a door's kind is this prefix and the door's key.
inline constexpr std::string_view kDoorKindPrefix = "door/";

// The definitions of one section, such as `kinds`, from all files.
class DefinitionIndex {
 public:
  using Map = std::map<std::string, YamlValue, std::less<>>;

  // `noun` names one definition in messages. `section` is the key that they are written under.
  DefinitionIndex(std::string_view noun, std::string_view section, std::string_view help)
      : noun_(noun), section_(section), help_(help) {}

  std::string_view section() const { return section_; }
  std::string_view help() const { return help_; }
  const Map& all() const { return all_; }

  // May replace a built-in definition, but no other. Returns whether it was added.
  bool Add(const YamlValue& definition);
  // Lets a key be named that no file defines.
  void Imply(std::string_view key) { implied_.push_back(key); }

  // Whether `key` is defined. If not, that is reported at `user`.
  bool Check(std::string_view key, const YamlValue& user) const;
  // The key that `reference` names. If that is undefined, reports it and returns "".
  std::string Resolve(const YamlValue& reference) const;

 private:
  std::string_view noun_;
  std::string_view section_;
  std::string_view help_;
  Map all_;
  std::vector<std::string_view> implied_;
  // Built when the first unknown key needs a suggestion.
  mutable std::optional<Choices> keys_;
};

class WorldScripts;

// A definition under `information`, once it has been read.
struct KnownTopic {
  const v1::Topic& topic;
  Choices values;
};

struct Definitions {
  const WorldScripts& scripts;
  // The canonical paths of the folder's Tiled files.
  std::set<std::filesystem::path> map_files;
  DefinitionIndex media{"medium", "media", "What stimuli travel in, by key."};
  DefinitionIndex materials{"material", "materials", "By key. A number is a density."};
  DefinitionIndex terrains{"terrain", "terrains", "What cells of ground are made of, by key."};
  DefinitionIndex influences{"influence", "influences", "Changes to how an entity seems, by key."};
  DefinitionIndex kinds{"kind", "kinds", "Sorts of things and creatures, by key."};
  DefinitionIndex doors{"door", "doors", "Doors for exits, by key. Each is written as a kind."};
  DefinitionIndex places{"Place", "places", "Rooms and clearings, by key."};
  DefinitionIndex landscapes{"landscape", "landscapes",
                             "Places with ground that adjoin, or one that is cut, by key."};
  DefinitionIndex topics{"information", "information", "What creatures can ask and tell, by key."};
  DefinitionIndex conditions{"condition", "conditions", "Tests for `when`, by key."};
  DefinitionIndex opportunities{"opportunity", "opportunities",
                                "Things to do, for `offers`, by key."};
  DefinitionIndex interactions{"interaction", "interactions",
                               "By verb, what it does to a relationship."};
  // Filled before anything that may name a topic is read.
  std::map<std::string, KnownTopic, std::less<>> known_topics;
};

// Whether `key` can be part of ids, which is reported at `user` if not.
bool CheckKey(std::string_view key, const YamlValue& user);

// "iron-key" gives "iron key".
std::string WordsOfKey(std::string_view key);
// "wood-edge" gives "Wood Edge".
std::string TitleOfKey(std::string_view key);

}  // namespace umwelt::content
