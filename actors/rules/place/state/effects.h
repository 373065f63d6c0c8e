// What a Place's rules ask their actor to do, in order.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "actors/rules/core/fault.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/core/script_note.h"
#include "actors/rules/core/write.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/peer.pb.h"

namespace umwelt {

// An entity on its way to another Place of the same shard. Its actors go on running.
struct Traveller {
  // Its own, then those of what it holds, holders first.
  std::vector<v1::Row> rows;
  // Of the command that moved it.
  v1::Result result;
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

// Has an entity add to an operator's report why it perceives what it does, and its brain what it
// thinks, and hand the report on.
struct Explain {
  EntityId id;
  std::string about;
  v1::InspectResponse report;
  std::function<void(v1::InspectResponse)> done;
};

// Freezes an entity's actors, and asks for their state. See Place::Collected.
struct CollectState {
  EntityId id;
};

// Ends an entity's actors.
struct StopActors {
  EntityId id;
};

// Unless the write is lazy, see Place::Committed.
struct Commit {
  Write write;
};

struct Send {
  v1::PlaceMessage message;
};

// See Place::Arrive.
struct HandOver {
  EntityId to;
  Traveller traveller;
};

// Calls back whoever asked for something, once the effects before this one have been carried out.
struct Reply {
  std::function<void()> call;
};

}  // namespace effect

using Effect = std::variant<effect::StartActors, effect::Deliver, effect::NotifyRelay,
                            effect::Explain, effect::CollectState, effect::StopActors,
                            effect::Commit, effect::Send, effect::HandOver, effect::Reply>;

struct Effects {
  std::vector<Effect> list;

  // For the metrics.
  uint64_t stimuli = 0;
  uint64_t crossings = 0;
  uint64_t births = 0;
  uint64_t deaths = 0;
  uint64_t bursts_dropped = 0;
  ScriptNotes script_notes;
  std::vector<Fault> faults;

  void Add(Effect effect) { list.push_back(std::move(effect)); }
};

}  // namespace umwelt
