// Everything that a world's files define, by key, before any of it is read.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// A door's kind has the door's key after this.
inline constexpr std::string_view kDoorKindPrefix = "door/";

// The definitions of one sort.
class Index {
 public:
  using Map = std::map<std::string, Value, std::less<>>;

  // `section` is the key that they are written under.
  Index(std::string_view sort, std::string_view section) : sort_(sort), section_(section) {}

  std::string_view section() const { return section_; }
  const Map& all() const { return all_; }

  // Takes the place of a built-in definition, but of no other. Tells whether it was added.
  bool Add(const Value& definition);

  // Whether `key` is defined. If not, that is reported at `user`.
  bool Check(std::string_view key, const Value& user) const;
  // The key that `reference` names, or after a report nothing.
  std::string Resolve(const Value& reference) const;

 private:
  std::string_view sort_;
  std::string_view section_;
  Map all_;
  // Its keys, from the first that is missed.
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
  Index media{"medium", "media"};
  Index materials{"material", "materials"};
  Index influences{"influence", "influences"};
  Index kinds{"kind", "kinds"};
  Index doors{"door", "doors"};
  Index places{"Place", "places"};
  Index topics{"information", "information"};
  Index conditions{"condition", "conditions"};
  Index opportunities{"opportunity", "opportunities"};
  Index interactions{"interaction", "interactions"};
  // Filled before anything that may name a topic is read.
  std::map<std::string, KnownTopic, std::less<>> known_topics;
};

// Whether `key` can be part of ids, which is reported at `user` if not.
bool CheckKey(std::string_view key, const Value& user);

// "iron-key" gives "iron key".
std::string WordsOfKey(std::string_view key);
// "wood-edge" gives "Wood Edge".
std::string TitleOfKey(std::string_view key);

}  // namespace umwelt::content
