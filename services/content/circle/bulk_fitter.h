// Gives every mob and object its bulk, enlarged until all that the zones load fits.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "actors/rules/bulk/body.h"
#include "services/content/circle/source/resets.h"
#include "services/content/circle/yaml_writer.h"

namespace umwelt::circle {

class Fitting {
 public:
  Fitting(const Records& records, const Boot& boot, Warnings& warnings);

  // Adds `estimates`, and a vessel's drink, to a kind.
  void Describe(const Mob& mob, Yaml& kind) const;
  void Describe(const Object& object, Yaml& kind) const;

  // Whether a player can carry it along with one more like it.
  bool SuitsKit(const Object& object) const;
  // The width and depth that a room needs, if the usual ones are too small.
  std::optional<int> MetresOf(const Room& room) const;
  // The area of a door that admits every mob with all that it carries, if the usual one does not.
  std::optional<double> Doorway() const;

 private:
  // Whether it is a mob, and its number.
  using Key = std::pair<bool, int>;

  struct Sized {
    v1::Bulk guess;
    v1::Bulk bulk;
    Source source;
    // The keys that had to be raised.
    std::set<std::string> enlarged;
  };

  bool EnlargeAll();
  bulk::Size Pack(size_t index, bool& changed);
  static bool Enlarge(Sized& holder, const bulk::Load& load);

  const Records& records_;
  const Boot& boot_;
  std::map<Key, Sized> kinds_;
  // In m3, by room.
  std::map<int, double> filled_;
  double widest_ = 0;
};

}  // namespace umwelt::circle
