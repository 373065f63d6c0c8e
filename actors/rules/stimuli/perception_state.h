// What one entity gives off for as long as it stays as it is. None of it changes once made.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/memo.h"
#include "actors/rules/core/world.h"
#include "actors/rules/ground/cell.h"
#include "umwelt/v1/stimulus.pb.h"

namespace umwelt {

// What an observer makes of a source. It is cached there, for those who perceive it alike.
struct Thing;

// A lasting stimulus. It is kept encoded, which takes a fifth of the memory, beside what is needed
// to tell how well it is received.
class EncodedStimulus {
 public:
  EncodedStimulus(const World& world, const v1::Stimulus& stimulus);

  v1::Stimulus Decode() const;
  bool operator==(const EncodedStimulus& other) const {
    return intensity == other.intensity && encoded_ == other.encoded_;
  }

  // As in the stimulus. The intensity may be changed, as it is when the light changes.
  const v1::Medium* medium;
  uint64_t id;
  double intensity;
  double shine;
  // The different intensities that its attributes have.
  absl::InlinedVector<double, 2> attribute_intensities;
  // Below this reception, a number is a guess.
  double guessed_below = 0;
  // Below this reception, something may be misread, and so observers may differ.
  double misread_below = 0;
  // The apparent identity of the source. kNone if the stimulus shows none.
  EntityId identity = EntityId::kNone;
  EntityId emitter;
  // The colour's index in kPaints.
  uint8_t paint;
  bool has_source;
  bool visual;

 private:
  std::string encoded_;
};

using EncodedStimuli = std::vector<EncodedStimulus>;

struct PerceptionState;
using SourcePtr = std::shared_ptr<const PerceptionState>;

// One entity's lasting stimuli, and where they come from. It is rebuilt only on a change.
struct PerceptionState {
  Handle handle = Handle::kNone;
  std::shared_ptr<const EncodedStimuli> stimuli;
  // For a held thing, that of its outermost holder.
  Motion motion;
  double facing = 0;
  SourcePtr holder;
  // For an image: the relay that shows it, and the handle of the original. `original` is kNone for
  // an image of the ambience at the far end.
  SourcePtr relay_end;
  Handle original = Handle::kNone;
  // For an exit, with or without a door.
  const v1::Exit* exit = nullptr;
  // Differs from `kind` under an illusion.
  const v1::Kind* apparent_kind = nullptr;
  // The cells that it blocks.
  CellBox footprint;

  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  // A creature holds the entity in plain view.
  bool displayed = false;
  bool shut = false;

  // Its position in the order of arrival, and the handle that a player who recognises it is given.
  // An entity that takes on another look gets new ones, as if something else had arrived.
  uint64_t visit = 0;
  Handle known_as = Handle::kNone;
  // If it has come over a border: in place of the snapshot's, so that its error stays the same.
  uint64_t secret = 0;

  // The truth, for walls and for operators. No observer reads them.
  EntityId id = EntityId::kNone;
  const v1::Kind* kind = nullptr;
  std::string name;

  // What the entity knows of itself without any sense.
  double growth = 1;
  bool seated = false;
  // How many it stands for, which only whoever carries it knows.
  uint64_t count = 1;
  // When its motion, its facing or its holder last changed.
  Time moved_at;
  // The intensity of the light that falls on it.
  double light = 0;
  // The kinds of the worn things that confer an influence or have a lens.
  std::vector<const v1::Kind*> worn;

  Memo<uint64_t, Thing, 16> readings;

  // An image of the ambience at a relay's far end is a sensation of the relay, and not a thing.
  bool IsRelayedAmbience() const { return relay_end != nullptr && original == Handle::kNone; }
  bool SeemsCreature() const { return apparent_kind != nullptr && apparent_kind->creature(); }
  const PerceptionState& outermost() const {
    return holder != nullptr ? holder->outermost() : *this;
  }
};

// Below this share of the reception that an attribute needs, it may be read wrongly.
inline constexpr double kFarBelow = 0.1;

}  // namespace umwelt
