// As much of its scene as a bot needs in order to act, kept from encoded percepts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace umwelt::load {

struct Sighting {
  uint64_t handle = 0;
  uint64_t holder = 0;
  // A hash of its noun.
  size_t sort = 0;
  // Where it is, or will stop.
  float x = 0;
  float y = 0;
  bool self = false;
  bool creature = false;
  // It can walk, and so is no plant.
  bool mobile = false;
  // It is behind glass, or in another Place.
  bool remote = false;
};

// What one percept shows of the bot's own commands.
struct Sign {
  enum class Sort : uint8_t {
    kNone,
    kView,
    // A view in which the bot has a new handle.
    kArrival,
    kSelfChanged,
    // It has appeared, changed or vanished.
    kThing,
    kOwnDeed,
  };

  Sort sort = Sort::kNone;
  uint64_t thing = 0;
  // Both point into the percept.
  std::string_view verb;
  std::string_view words;
};

class Outlook {
 public:
  Sign Read(std::string_view percept);

  // Its handle is zero before the first view.
  const Sighting& self() const { return self_; }
  // All the others.
  const std::vector<Sighting>& things() const { return things_; }

 private:
  Sign ReadView(std::string_view view);
  Sign ReadEvent(std::string_view event) const;
  void Forget(uint64_t handle);

  Sighting self_;
  std::vector<Sighting> things_;
  // The bot's handle in the last whole view.
  uint64_t visit_ = 0;
};

}  // namespace umwelt::load
