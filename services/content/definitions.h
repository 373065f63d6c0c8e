// Everything that a world's files define, by key, before any of it is read.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "services/content/value.h"

namespace umwelt::content {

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
};

class WorldScripts;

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
};

// Whether `key` can be part of ids, which is reported at `user` if not.
bool CheckKey(std::string_view key, const Value& user);

// "iron-key" gives "iron key".
std::string WordsOfKey(std::string_view key);
// "wood-edge" gives "Wood Edge".
std::string TitleOfKey(std::string_view key);

}  // namespace umwelt::content
