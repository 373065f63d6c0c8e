#include "actors/rules/scripting/controller_news.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/script_transaction.h"

namespace umwelt::scripting {
namespace {

void TellWithHandles(PlaceContext& place, EntityId to, v1::Percept percept) {
  v1::Data& data =
      percept.has_note() ? *percept.mutable_note()->mutable_data() : *percept.mutable_known();
  // The things must be in the scene first.
  if (MakeFitToTell(place, data)) place.dispatcher().Flush();
  place.AddEffect(effect::Tell{to, std::make_shared<const v1::Percept>(std::move(percept))});
}

bool HasChanged(uint64_t& hash, const google::protobuf::MessageLite& message) {
  const uint64_t now = StableHash(message.SerializeAsString());
  return std::exchange(hash, now) != now;
}

void TellOne(PlaceContext& place, Entity& creature) {
  auto& cached = place.script_queue().cached;
  if (std::optional<v1::Data> known = KnowledgeOf(place, creature);
      known && HasChanged(cached[creature.handle].known, *known)) {
    v1::Percept percept;
    *percept.mutable_known() = *std::move(known);
    place.AfterCommits(
        [&place, to = creature.id, percept] { TellWithHandles(place, to, percept); });
  }
  if (!creature.player() || place.world().channels().empty()) return;
  const auto character = std::make_shared<v1::CharacterState>();
  *character->mutable_channels() = creature.state.character().channels();
  if (creature.state.character().has_mute())
    *character->mutable_mute() = creature.state.character().mute();
  if (!HasChanged(cached[creature.handle].character, *character)) return;
  place.AfterCommits([&place, to = creature.id, character] {
    place.AddEffect(effect::Tell{to, nullptr, character});
  });
}

}  // namespace

// A kind's own come before those that it inherits, and the first of a name wins.
std::optional<v1::Data> KnowledgeOf(PlaceContext& place, Entity& creature) {
  std::map<std::string, v1::Data> known;
  bool declared = false;
  for (const Reaction* reaction : place.world().scripts()->ReactionsOf(*creature.kind)) {
    if (reaction->trigger != Trigger::kKnows || !reaction->IsFor(creature.player())) continue;
    declared = true;
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadOnly);
    transaction.Run(reaction->handler, [&](lua_State* lua) {
      PushEntity(lua, &creature);
      PushText(lua, reaction->name);
      lua_call(lua, 2, 1);
      if (lua_isnil(lua, -1)) return;
      ForEachField(lua, -1, "what `knows` returns", [&](std::string_view name) {
        if (known.size() >= kMaxProperties) Raise(lua, "it knows over {} things", kMaxProperties);
        known.emplace(name, DataAt(lua, -1, name));
      });
    });
  }
  if (!declared) return std::nullopt;
  v1::Data data;
  v1::Data::Record& record = *data.mutable_record();
  for (auto& [name, value] : known) {
    v1::Data::Record::Field& field = *record.add_fields();
    field.set_name(name);
    *field.mutable_value() = std::move(value);
  }
  return data;
}

void TellPlayer(PlaceContext& place, const Entity& player, v1::Percept note) {
  place.AfterTurnCommits(
      [&place, to = player.id, note = std::move(note)] { TellWithHandles(place, to, note); });
}

void TellControllers(PlaceContext& place) {
  const Scripts* scripts = place.world().scripts();
  if (scripts == nullptr) return;
  ScriptQueue& queue = place.script_queue();
  for (auto& report : std::exchange(queue.reports, {})) place.AfterCommits(std::move(report));
  if (!scripts->tells_controllers()) return;

  std::map<uint64_t, Handle> by_visit;
  const auto add = [&](const Entity* entity) {
    if (entity != nullptr && entity->outermost().kind->creature())
      by_visit.emplace(entity->outermost().visit, entity->outermost().handle);
  };
  for (const Handle handle : std::exchange(queue.untold, {})) add(place.contents().Find(handle));
  const std::vector<EntityId>& changed = place.writes().changed();
  while (place.writes().turn_is_hard() && queue.changes_seen < changed.size())
    add(place.contents().Find(changed[queue.changes_seen++]));
  for (const auto& [visit, handle] : by_visit) TellOne(place, *place.contents().Find(handle));
}

}  // namespace umwelt::scripting
