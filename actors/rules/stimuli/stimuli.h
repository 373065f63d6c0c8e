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

// What observers make of stimuli. It is cached here, so that those who perceive alike share it.
struct Event;
struct Thing;

// The entity that a stimulus says it is from. kNone if it does not say.
EntityId IdentityOf(const v1::Party& party);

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
  // Of its faintest attribute.
  double faintest;
  // Who it tells that it is. kNone if it does not.
  EntityId identity;
  EntityId emitter;
  // Its colour's index in kPaints.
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
  // Its place in the order of arrival.
  uint64_t visit = 0;
  Handle handle = Handle::kNone;
  // The truth, for walls and for operators. No observer reads them.
  EntityId id = EntityId::kNone;
  const v1::Kind* kind = nullptr;
  std::string name;
  // The kind that it is described as, which is another under an illusion.
  const v1::Kind* apparent_kind = nullptr;

  std::shared_ptr<const EncodedStimuli> stimuli;
  // Its outermost holder's, if it has one.
  Motion motion;
  double facing = 0;
  SourcePtr holder;
  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  // The creature that holds it does so in plain view.
  bool displayed = false;
  bool shut = false;
  // What it knows of its own body without any sense.
  double growth = 1;
  bool seated = false;
  // The kinds of what it wears, of those that confer an influence or have a lens.
  std::vector<const v1::Kind*> worn;
  // For an exit, with or without a door.
  const v1::Exit* exit = nullptr;

  // For an image: the relay that it comes out of, and the handle of what it is of. That is kNone
  // for an image of what is all around the far end.
  SourcePtr outlet;
  Handle original = Handle::kNone;

  Memo<uint64_t, Thing> readings;
};

// Every lasting stimulus in a Place at one moment. An entity finds what has begun, changed or ended
// by comparing two, so one that has missed any number of batches needs only the newest.
struct StimulusSnapshot {
  const v1::Place* place = nullptr;
  // By visit.
  std::vector<SourcePtr> sources;
  // Those of the Place itself.
  std::shared_ptr<const EncodedStimuli> ambient;
  // The few that are more intense than 1 and than the ambient ones, and so might dazzle.
  std::vector<std::pair<const PerceptionState*, const EncodedStimulus*>> glare;
  bool has_images = false;
  // Where each source is. Null if they are few.
  std::unique_ptr<const std::unordered_map<Handle, size_t>> index;

  // Call it once the sources are complete.
  void Index();
  // The number of sources, if it is not among them.
  size_t IndexOf(Handle source) const;
};

// See precedent.h.
struct SharedReading {
  // It holds within `near` of `origin` at `time`, for those who take that source for this very
  // thing.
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
  // What it comes out of. Null for all around.
  SourcePtr origin;
  // The relays here have been offered it before, so only senses take it.
  bool repeated = false;

  using ReadingKey =
      std::tuple<v1::Strength, const Thing*, const Thing*, const Thing*, const Thing*>;
  Memo<ReadingKey, Event> readings;
  // By SenseModel::likeness.
  Memo<uint64_t, SharedReading> shared_readings;
};

// Action stimuli in order, those of one event side by side.
using Burst = std::vector<Emission>;

// One message from a Place to one listener.
struct StimulusBatch {
  // The listener's own handle. A new one means that it has entered a Place.
  Handle self = Handle::kNone;
  std::shared_ptr<const StimulusSnapshot> snapshot;
  std::vector<std::shared_ptr<const Burst>> bursts;
  // Of the listener's own command, with what it saw if that was to look through an exit.
  std::optional<v1::Result> result;
  std::shared_ptr<const v1::Glimpse> glimpse;
  // It is time for its brain to think.
  bool think = false;
  OpportunityList opportunities;
};

}  // namespace umwelt
