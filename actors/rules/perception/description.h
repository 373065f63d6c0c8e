// From what an entity is to what it shows.
#pragma once

#include <string_view>

#include "actors/rules/perception/stimuli.h"
#include "actors/rules/world.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Derives an entity's description from its state, its kind and the influences on it.
class Description {
 public:
  Description(const World& world, EntityId id, Handle handle, const v1::Kind& kind,
              const v1::EntityState& state);

  // One lasting stimulus for each medium that it shows in.
  Columns Lasting() const;

  // How strongly it shows in a medium. Zero if it does not.
  double IntensityIn(std::string_view medium) const;

  // What an action tells of it in a medium.
  v1::Party In(std::string_view medium) const;

 private:
  // Views are of the world's strings.
  struct Showing {
    double intensity = 1;
    std::map<std::string_view, double> entries;
  };

  template <typename Source>
  void Apply(const Source& source);

  const World& world_;
  Handle handle_;
  std::map<std::string_view, Value> properties_;
  std::map<std::string_view, Showing> media_;
};

}  // namespace umwelt
