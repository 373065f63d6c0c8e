// Gives every mob and object its bulk, enlarged until all that the zones load fits.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "actors/rules/bulk/body.h"
#include "services/content/circle/source/resets.h"
#include "services/content/importing/yaml_writer.h"

namespace umwelt::circle {

class BulkFitter {
 public:
  BulkFitter(const Records& records, const InitialState& initial, Warnings& warnings);

  // Adds `estimates`, and a vessel's drink, to a kind.
  void Describe(const Mob& mob, Yaml& kind) const;
  void Describe(const Object& object, Yaml& kind) const;

  // Whether a player can carry two of the object.
  bool SuitsKit(const Object& object) const;
  // The width and depth that a room needs, if the default is too small.
  std::optional<int> MetresOf(const Room& room) const;
  // The area of a door that admits every mob with its load, if the default is too small.
  std::optional<double> Doorway() const;

 private:
  // Whether the record is a mob, and its number.
  using Key = std::pair<bool, int>;

  struct SizedKind {
    v1::Bulk guess;
    v1::Bulk bulk;
    SourceLocation source;
    // The keys that had to be raised.
    std::set<std::string> enlarged;
  };

  bool EnlargeAll();
  bulk::Size Pack(size_t index, bool& changed);
  static bool Enlarge(SizedKind& holder, const bulk::Load& load);

  const Records& records_;
  const InitialState& initial_;
  std::map<Key, SizedKind> kinds_;
  // In m3, by room.
  std::map<int, double> filled_;
  double widest_ = 0;
};

}  // namespace umwelt::circle
