// What a player may take away of a character's data. It is worked out from stored rows, in a
// scratch Place, so it needs no running shard and changes nothing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/rules/core/script_note.h"
#include "actors/rules/core/world.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::scripting {

// A thing as its carrier knows it: under its disguise, and without what is shut inside.
struct Belonging {
  std::string kind;
  uint64_t count = 1;
  bool worn = false;
  std::vector<Belonging> contents;
};

// The data may still have entities and ids.
struct CharacterExport {
  std::vector<Belonging> belongings;
  std::optional<v1::Data> known;
  // A record of all that its `export` handlers return.
  v1::Data data;
};

// In both, `rows` are an entity and what it holds, holders first, and must be of kinds that the
// world has. If a handler fails, the result is incomplete, and `notes` has the fault.
CharacterExport ExportCharacter(const World& world, std::span<const v1::Row> rows, Time now,
                                ScriptNotes& notes);
// What a service's `export` handlers return for `player`, with the pages of a list joined. It stops
// once that is over `max_bytes`.
v1::Data ExportFromService(const World& world, std::span<const v1::Row> rows, EntityId player,
                           size_t max_bytes, Time now, ScriptNotes& notes);

}  // namespace umwelt::scripting
