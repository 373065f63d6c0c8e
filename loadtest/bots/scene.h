// As much of its scene as a bot needs in order to act, kept from encoded percepts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {

// Part of a v1::Thing.
struct SceneThing {
  uint64_t handle = 0;
  uint64_t holder = 0;
  std::string noun;
  // Where it is or will stop. Of another's walk, where its heading would lead.
  float x = 0;
  float y = 0;
  // Where its motion began.
  float from_x = 0;
  float from_y = 0;
  bool self = false;
  bool creature = false;
  // It can walk, and so is no plant.
  bool mobile = false;
  // It is behind glass, or in another Place.
  bool remote = false;
};

// Part of a v1::Event. The views point into the encoded event.
struct EventFields {
  std::string_view verb;
  std::string_view words;
  // An encoded v1::Thing.
  std::string_view subject;
  bool recalled = false;
  bool relayed = false;
};

EventFields ReadEvent(std::string_view event);

struct PerceptSummary {
  enum class Type : uint8_t {
    kOther,
    // The last chunk of a view.
    kView,
    // The same, if the bot has a new handle.
    kArrival,
    kSelfChanged,
    // `thing` has appeared, changed or vanished.
    kThing,
    // An event whose subject is the bot.
    kOwnAction,
  };

  Type type = Type::kOther;
  uint64_t thing = 0;
  EventFields event;
};

class Scene {
 public:
  // Takes an encoded v1::Percept.
  PerceptSummary Apply(std::string_view percept);

  // Its handle is zero before the first view.
  const SceneThing& self() const { return self_; }
  // Everything but the bot itself.
  const std::vector<SceneThing>& things() const { return things_; }
  // Whether `go` would walk first, as far as the bot can tell.
  bool IsExitFar(const std::string& direction) const;

 private:
  PerceptSummary ApplyView(std::string_view view);
  PerceptSummary Store(SceneThing thing);

  SceneThing self_;
  std::vector<SceneThing> things_;
  v1::Surroundings place_;
  uint64_t handle_in_last_view_ = 0;
};

}  // namespace umwelt::load
