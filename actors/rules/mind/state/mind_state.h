// All that a brain's two hemispheres have in common.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/mind_news.h"
#include "actors/rules/core/geometry.h"
#include "actors/rules/core/nutrition.h"
#include "actors/rules/core/script_note.h"
#include "actors/rules/mind/state/beliefs.h"
#include "actors/rules/mind/state/fascinations.h"
#include "actors/rules/mind/state/known_routes.h"
#include "actors/rules/mind/state/relations.h"

namespace umwelt {

// A query or a command that has been put to the creature, as it understood it.
struct HeardRequest {
  // The handle is kNone if the creature cannot tell which of those present spoke.
  ThingPtr speaker;
  // Its `trust` is filled in.
  v1::Dialog dialog;
  // Toward the speaker, before it spoke.
  double attitude = 0;
  // The request was addressed to this creature, and not to whoever might hear.
  bool personal = false;
  Age heard;
};

// A walk that the creature has ordered. Its own motion shows only the stretch that it is on.
struct OrderedWalk {
  const v1::Place* place = nullptr;
  std::string verb;
  Vec spot;
  Age began{0};
  // How many orders in a row have been for this walk.
  int tries = 1;
};

// Whoever the creature last spoke to.
struct Addressee {
  // Null for everybody.
  ThingPtr who;
  Age when = Age::min();
  // It was a query or a command.
  bool awaits_reply = false;
};

// A sign that the creature will give, unless it replies in words.
struct OwedSign {
  Sign sign;
  Age since;
};

// Something that the creature has just seen done to somebody, who may yet die of it.
struct Blow {
  EventPtr event;
  Age when;
};

class MindState {
 public:
  // Requests beyond this many go unanswered, and so does one that has waited this long.
  static constexpr size_t kMaxRequests = 4;
  static constexpr Millis kRequestTimeout = std::chrono::seconds(10);

  MindState(const World& world, const v1::Kind& kind, const v1::MindState& state);

  const v1::Mentality& mentality() const { return kind.mentality(); }

  void Advance(Millis span);
  // The mood decays toward the kind's usual one.
  Feeling Mood() const;
  void SetMood(const Feeling& mood);

  // The first request with this purpose, or null.
  const HeardRequest* FindRequest(v1::Purpose purpose) const;
  void RemoveRequest(const HeardRequest& request);

  // Its kind's, times what it has inherited.
  double Courage() const;

  // Adds an entry to the chronicle, and returns its id. `cause` may be zero.
  uint64_t Chronicle(v1::ChronicleEntry::Type type, std::string text, double weight,
                     uint64_t cause);

  v1::MindState Save() const;

  const World& world;
  const v1::Kind& kind;
  Age age;
  Relations relations;
  Beliefs beliefs;
  Fascinations fascinations;
  KnownRoutes routes;

  // The rest is transient, and is not saved.
  std::vector<HeardRequest> requests;
  Age speaking_until{0};
  // The exit that the last command tried to open or to take.
  const v1::Exit* trying = nullptr;
  std::optional<OrderedWalk> last_walk;
  Addressee addressed;
  std::vector<OwedSign> owed_signs;
  std::vector<Blow> blows;
  Age mated = Age::min();
  // As in its scene.
  Handle handle = Handle::kNone;
  std::shared_ptr<const Traits> traits;
  // What `needs` has yet to take into account.
  Nutrition nutrition;
  // A hash of those who were present when the creature last looked for suspects. Zero to look
  // again.
  uint64_t company = 0;
  // Whom it blames has changed, which the scripts of its Place read from its saved state.
  bool blame_changed = false;
  // The brain's actor takes this to the Place.
  MindNews news;
  // The brain's actor takes these and logs them.
  ScriptNotes script_notes;

 private:
  Feeling mood_;
  Age mood_since_;
  uint64_t entries_ = 0;
};

}  // namespace umwelt
