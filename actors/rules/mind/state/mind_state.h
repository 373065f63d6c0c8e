// All that a brain's two hemispheres have in common.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/rules/mind/state/known_routes.h"
#include "actors/rules/mind/state/beliefs.h"
#include "actors/rules/mind/state/fascinations.h"
#include "actors/rules/mind/state/relations.h"
#include "actors/rules/core/script_note.h"

namespace umwelt {

// A query or a command that has been put to the creature, as it understood it.
struct Appeal {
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

class Psyche {
 public:
  // More appeals than this at once go unanswered, and so does one that has waited this long.
  static constexpr size_t kMaxAppeals = 4;
  static constexpr Millis kAppealPatience = std::chrono::seconds(10);

  Psyche(const World& world, const v1::Kind& kind, const v1::PsycheState& state);

  const v1::Mentality& mentality() const { return kind.mentality(); }

  // Lets time pass.
  void Live(Millis span);
  // It returns to the kind's usual one.
  Feeling Mood() const;
  void SetMood(const Feeling& mood);

  // The first that has this purpose. Null if there is none.
  const Appeal* FindAppeal(v1::Purpose purpose) const;
  void Settle(const Appeal& appeal);

  v1::PsycheState Save() const;

  const World& world;
  const v1::Kind& kind;
  Age age;
  Relations relations;
  Beliefs beliefs;
  Fascinations fascinations;
  Atlas atlas;

  // The rest is of the moment, and is not saved.
  std::vector<Appeal> appeals;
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
