// Puts what an entity perceives into percepts for its player.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/core/frame.h"
#include "actors/rules/narration/scene_text.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/ground_writer.h"
#include "actors/rules/percepts/handle_table.h"
#include "actors/rules/percepts/motion_budget.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {

// What a deliberate use of the senses has found. See v1::Description.
struct SenseResults {
  // The lines for `sensations` and `events` follow this text.
  std::string text;
  ThingPtr thing;
  std::string prose;
  std::vector<ThingPtr> contents;
  std::vector<Sensation> sensations;
  std::vector<EventPtr> events;
};

// Reads only the observer's own scene and events, and the cells that GroundSight finds, so it sends
// nothing that was not perceived.
class PerceptWriter {
 public:
  PerceptWriter(const World& world, const Perceiver& senses, const HandleTable& handles,
                PerceptOptions options)
      : world_(world),
        senses_(senses),
        handles_(handles),
        options_(options),
        motions_(options.compact_motion) {}

  // `arrived` is as in v1::View.
  void WriteView(Time now, Length length = Length::kShort, bool arrived = false);
  // In place of a view: how the scene differs from the one that the player still has.
  void WriteSince(const v1::Continuation& continuation, Time now);
  void WriteChanges(const SceneChanges& changes, Time now);
  // Reports the ground that has come into sight, and what has moved, as far as their budgets allow.
  // `next` is as in StimulusBatch.
  void WriteMotions(Time now, std::optional<Time> next);
  void WriteMemories(const std::vector<SensoryMemory::Content>& memories);
  // For a percept that no sense has a part in.
  void Write(v1::Percept percept, Time now) { Add(std::move(percept), now); }
  void WriteDescription(const SenseResults& results, Time now);
  // These are for what is sent at a pace of its own, though nothing happens: a public map.
  void Advance(Time now);
  std::optional<Time> NextDue() const;

  // Null unless the Place has ground.
  const GroundWriter* ground() const { return ground_.get(); }
  size_t size() const { return percepts_.size(); }
  std::vector<EncodedPercept> Take() { return std::exchange(percepts_, {}); }

 private:
  PerceptEncoder EncoderAt(Time now) const;
  PerceptEncoder EncoderForPast(const Event& event) const;
  // Returns the size in bytes.
  size_t Add(v1::Percept percept, Time time);
  void StartGround(Time now);
  size_t WriteThing(const ThingPtr& thing, bool appeared, Time now);
  void WriteEvent(const Event& event);
  void WriteSurroundings(Time now);
  void WriteOtherChanges(const SceneChanges& changes, Time now);
  v1::Percept PerceptOf(const Event& event, const PerceptEncoder& encoder) const;

  const World& world_;
  const Perceiver& senses_;
  const HandleTable& handles_;
  const PerceptOptions options_;
  // The Place that the player was last told of.
  const v1::Place* told_place_ = nullptr;
  MotionBudget motions_;
  std::unique_ptr<GroundWriter> ground_;
  std::vector<EncodedPercept> percepts_;
};

}  // namespace umwelt
