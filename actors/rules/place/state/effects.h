// What a Place's rules ask their actor to do, in order.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/core/fault.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/core/script_note.h"
#include "actors/rules/core/write.h"
#include "actors/rules/place/state/relocation.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/peer.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// An entity on its way to another Place of the same shard. Its actors go on running.
struct Traveller {
  // Its own row, then those of what it holds, holders first.
  std::vector<v1::Row> rows;
  // The result of the command that moved it.
  v1::Result result;
  // In place of that: the command for which it has stepped over a border, and that is yet to run.
  std::shared_ptr<const ResolvedCommand> command;
};

namespace effect {

// Starts an entity's actors.
struct StartActors {
  EntityId id;
  const v1::Kind* kind;
  v1::EntityState state;
  uint64_t seed;
  bool relay;
};

struct Deliver {
  EntityId to;
  StimulusBatch batch;
};

// Gives a relay news of one of its other parts.
struct NotifyRelay {
  EntityId to;
  v1::PlaceMessage news;
};

// Has an entity and its brain add their explanations to an operator's report, and call `done`.
struct Explain {
  EntityId id;
  std::string about;
  v1::InspectResponse report;
  std::function<void(v1::InspectResponse)> done;
};

// Freezes an entity's actors, and asks for their state. See Place::StateCollected.
struct CollectState {
  EntityId id;
};

// Ends an entity's actors.
struct StopActors {
  EntityId id;
  // For a character's controller.
  std::optional<Relocation> relocation;
};

// Place::Committed follows, unless the write is lazy.
struct Commit {
  Write write;
};

struct Send {
  v1::PlaceMessage message;
};

// Gives an entity, for its controller, a Note or what it knows of itself, with the Place's handles.
// Or it tells a character what it may hear and say on the channels.
struct Tell {
  EntityId to;
  std::shared_ptr<const v1::Percept> percept;
  std::shared_ptr<const v1::CharacterState> character;
};

// A script's line on a channel.
struct Announce {
  v1::Chat line;
};

// See Place::Arrive.
struct HandOver {
  EntityId to;
  Traveller traveller;
};

// Runs a callback once the effects before this one have been carried out.
struct Reply {
  std::function<void()> call;
};

}  // namespace effect

using Effect =
    std::variant<effect::StartActors, effect::Deliver, effect::NotifyRelay, effect::Explain,
                 effect::CollectState, effect::StopActors, effect::Commit, effect::Send,
                 effect::Tell, effect::Announce, effect::HandOver, effect::Reply>;

struct Effects {
  std::vector<Effect> list;

  // For the metrics.
  uint64_t stimuli = 0;
  uint64_t crossings = 0;
  uint64_t births = 0;
  uint64_t deaths = 0;
  uint64_t bursts_dropped = 0;
  uint64_t letters = 0;
  ScriptNotes script_notes;
  std::vector<v1::ChronicleEntry> chronicled;
  std::vector<Fault> faults;

  void Add(Effect effect) { list.push_back(std::move(effect)); }
};

}  // namespace umwelt
