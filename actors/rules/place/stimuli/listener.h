// An entity that a Place delivers stimuli to, and what it could receive.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/rules/place/stimuli/lasting_stimuli.h"
#include "actors/rules/stimuli/burst.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt {

struct Listener {
  enum class Type {
    // A creature with a brain.
    kBrain,
    // An entity with senses, but no brain or player.
    kUncontrolled,
    // A player, or a relay that carries lasting stimuli.
    kContinuous,
    // A relay that carries only actions. An exit's actor is not started until it has some.
    kActionRelay,
  };

  struct Receptor {
    const v1::Medium* medium;
    // Null for a relay's, and for one that a lens may give.
    const v1::Sense* sense = nullptr;
    // A relay is not woken for what it would not pass on.
    double min_intensity = 0;
  };

  Listener(const World& world, const v1::Place& place, Entity& entity);

  // Whether it is served as things happen. A driven creature is, as well as on the beat.
  bool continuous() const { return type == Type::kContinuous || entity->driven; }
  // Whether it has a receptor for any of the actions, and that is within range.
  bool CouldReceive(const Burst& burst, Time now) const;
  // For a relay: whether the present motions of the two could change what it gets of the other.
  bool MayNoticeMotion(const Entity& other) const;

  Entity* entity;
  Type type;
  bool relay;
  bool started;
  // It is not to wait for its beat, or for its stride in a throng.
  bool urgent = false;
  std::vector<Receptor> receptors;
  // In a large Place: its position in the beat, or a number that spreads players over strides.
  uint64_t turn = 0;

  // What it has been given so far.
  uint64_t lasting_version = 0;
  uint64_t next_burst = 0;
  // What waits for its next batch.
  std::unique_ptr<v1::Result> result;
  std::shared_ptr<const v1::Glimpse> glimpse;
  std::shared_ptr<const v1::Percept> steered;
  const v1::Exit* exit_to_take = nullptr;
  bool step_over = false;
};

}  // namespace umwelt
