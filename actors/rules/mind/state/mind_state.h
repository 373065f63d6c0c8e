// All that a brain's two hemispheres have in common.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/rules/core/script_note.h"
#include "actors/rules/mind/state/beliefs.h"
#include "actors/rules/mind/state/fascinations.h"
#include "actors/rules/mind/state/known_routes.h"
#include "actors/rules/mind/state/relations.h"

namespace umwelt {

// A query or a command that has been put to the creature, as it understood it.
struct HeardRequest {
  // Its handle is kNone if it cannot be told which of those around it is.
  ThingPtr speaker;
  // With the listener's trust.
  v1::Dialog dialog;
  // Toward the speaker, before it spoke.
  double attitude = 0;
  // It was put to this creature, and not to whoever might hear.
  bool personal = false;
  Age heard;
};

class MindState {
 public:
  // More appeals than this at once go unanswered, and so does one that has waited this long.
  static constexpr size_t kMaxRequests = 4;
  static constexpr Millis kRequestTimeout = std::chrono::seconds(10);

  MindState(const World& world, const v1::Kind& kind, const v1::MindState& state);

  const v1::Mentality& mentality() const { return kind.mentality(); }

  // Lets time pass.
  void Advance(Millis span);
  // It returns to the kind's usual one.
  Feeling Mood() const;
  void SetMood(const Feeling& mood);

  // The first that has this purpose. Null if there is none.
  const HeardRequest* FindRequest(v1::Purpose purpose) const;
  void RemoveRequest(const HeardRequest& request);

  v1::MindState Save() const;

  const World& world;
  const v1::Kind& kind;
  Age age;
  Relations relations;
  Beliefs beliefs;
  Fascinations fascinations;
  KnownRoutes routes;

  // The rest is of the moment, and is not saved.
  std::vector<HeardRequest> requests;
  Age speaking_until{0};
  // The exit that its last command was to open or to take.
  const v1::Exit* trying = nullptr;
  // For its actor to take.
  ScriptNotes script_notes;

 private:
  Feeling mood_;
  Age mood_since_;
};

}  // namespace umwelt
