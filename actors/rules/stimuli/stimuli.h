// What a Place sends to the senses within it. None of it changes once made, so it is all shared.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/memo.h"
#include "actors/rules/core/world.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/opportunity_list.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/peer.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// What observers make of stimuli. They are cached here, to be shared by those who perceive alike.
struct Event;
struct Thing;

// A lasting stimulus. It is kept encoded, which takes a fifth of the memory, beside what is needed
// to tell how well it is received.
class EncodedStimulus {
 public:
  EncodedStimulus(const v1::Medium& medium, const v1::Stimulus& stimulus);

  v1::Stimulus Decode() const;
  bool operator==(const EncodedStimulus& other) const { return encoded_ == other.encoded_; }

  // As in the stimulus.
  const v1::Medium* medium;
  uint64_t id;
  double intensity;
  double shine;
  // The intensity of the faintest attribute.
  double faintest;
  // The apparent identity of the source. kNone if the stimulus shows none.
  EntityId identity;
  EntityId emitter;
  // The colour's index in kPaints.
  uint8_t paint;
  bool has_source;

 private:
  std::string encoded_;
};

using EncodedStimuli = std::vector<EncodedStimulus>;

struct PerceptionState;
using SourcePtr = std::shared_ptr<const PerceptionState>;

// One entity's lasting stimuli, and where they come from. It is rebuilt only on a change.
struct PerceptionState {
  // The entity's position in the order of arrival.
  uint64_t visit = 0;
  Handle handle = Handle::kNone;
  // The truth, for walls and for operators. No observer reads them.
  EntityId id = EntityId::kNone;
  const v1::Kind* kind = nullptr;
  std::string name;
  // Differs from `kind` under an illusion.
  const v1::Kind* apparent_kind = nullptr;

  std::shared_ptr<const EncodedStimuli> stimuli;
  // For a held thing, that of its outermost holder.
  Motion motion;
  double facing = 0;
  SourcePtr holder;
  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  // A creature holds the entity in plain view.
  bool displayed = false;
  bool shut = false;
  // What the entity knows of its own body without any sense.
  double growth = 1;
  bool seated = false;
  // The kinds of the worn things that confer an influence or have a lens.
  std::vector<const v1::Kind*> worn;
  // For an exit, with or without a door.
  const v1::Exit* exit = nullptr;

  // For an image: the relay that shows it, and the handle of the original. `original` is kNone for
  // an image of the ambience at the far end.
  SourcePtr relay_end;
  Handle original = Handle::kNone;

  Memo<uint64_t, Thing> readings;

  // An image of the ambience at a relay's far end is a sensation of the relay, and not a thing.
  bool IsRelayedAmbience() const { return relay_end != nullptr && original == Handle::kNone; }
};

// Every lasting stimulus in a Place at one moment. An entity finds what has begun, changed or ended
// by comparing two, so one that has missed any number of batches needs only the newest.
struct StimulusSnapshot {
  const v1::Place* place = nullptr;
  // Sorted by `visit`.
  std::vector<SourcePtr> sources;
  // The stimuli of the Place itself.
  std::shared_ptr<const EncodedStimuli> ambient;
  // The few stimuli that are more intense than 1 and than the ambient ones, and so might dazzle.
  std::vector<std::pair<const PerceptionState*, const EncodedStimulus*>> glare;
  bool has_images = false;
  // Each handle's position in `sources`. Null if there are few sources.
  std::unique_ptr<const std::unordered_map<Handle, size_t>> index;

  // Builds `index`. Call it once `sources` is complete.
  void Index();
  // Returns sources.size() if there is no such source.
  size_t IndexOf(Handle source) const;
};

// See perception/shared_reading.h.
struct SharedReading {
  // The reading is valid within `near` of `origin` at `time`, for observers whose reading of the
  // source at index `subject` is `taken_for`.
  Vec origin;
  Time time;
  double near;
  size_t subject;
  const Thing* taken_for;

  uint64_t stimulus;
  const v1::Sense* sense;
  std::shared_ptr<const Event> event;
};

// An action stimulus.
struct Emission {
  const v1::Medium* medium = nullptr;
  v1::Stimulus stimulus;
  // Null if the stimulus comes from all around.
  SourcePtr origin;
  // The relays in this Place have had the stimulus before, so only senses receive it.
  bool repeated = false;

  using ReadingKey =
      std::tuple<v1::Strength, const Thing*, const Thing*, const Thing*, const Thing*>;
  Memo<ReadingKey, Event> readings;
  // Keyed by SenseModel::share_key.
  Memo<uint64_t, SharedReading> shared_readings;
};

// Action stimuli in order. Those of one event are adjacent.
using Burst = std::vector<Emission>;

// One message from a Place to one listener.
struct StimulusBatch {
  // The listener's own handle. A new handle means that the listener has entered a Place.
  Handle self = Handle::kNone;
  std::shared_ptr<const StimulusSnapshot> snapshot;
  std::vector<std::shared_ptr<const Burst>> bursts;
  // The result of the listener's own command, and what it saw if it looked through an exit.
  std::optional<v1::Result> result;
  std::shared_ptr<const v1::Glimpse> glimpse;
  // The listener's brain is to run a cycle.
  bool think = false;
  OpportunityList opportunities;
};

}  // namespace umwelt
