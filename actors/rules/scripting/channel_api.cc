// What a script can do with channels. The lines of players never come this way.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/language/player_names.h"
#include "actors/rules/language/text.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/reach_api.h"

namespace umwelt::scripting {
namespace {

using Choice = v1::Channels::Choice;

EntityRef& CharacterAt(lua_State* lua, int index) {
  EntityRef& ref = EntityAt(lua, index);
  if (!ref.entity->player()) Raise(lua, "only a player is on channels");
  return ref;
}

const ChannelSpec& ChannelAt(lua_State* lua, int index) {
  const std::string_view name = NameAt(lua, index, "a channel");
  return RequireKnown(lua, WorldOf(lua).FindChannel(name), "channel", name);
}

// Empty for a channel that has no groups.
std::string GroupAt(lua_State* lua, int index, const ChannelSpec& channel) {
  if (channel.audience == ChannelSpec::Audience::kGroup)
    return Sanitize(NameAt(lua, index, "a group"));
  if (!lua_isnoneornil(lua, index)) Raise(lua, "the channel \"{}\" has no groups", channel.name);
  return "";
}

void EditChannels(lua_State* lua, EntityRef& ref, const std::function<void(v1::Channels&)>& edit) {
  ScriptTransaction& transaction = BeginChange(lua, ref);
  edit(*transaction.tentative().EditState(*ref.entity).mutable_character()->mutable_channels());
  transaction.Defer([&transaction, &ref, edit] {
    Entity& character = *transaction.Find(&ref);
    edit(*character.state.mutable_character()->mutable_channels());
    transaction.place().MarkDirty(character.id, Durability::kHard);
  });
}

// The character and the channel are the first two arguments.
int EditChoice(lua_State* lua, const std::function<void(Choice&)>& edit) {
  const World& world = WorldOf(lua);
  const ChannelSpec& channel = ChannelAt(lua, 2);
  EditChannels(lua, CharacterAt(lua, 1), [&world, &channel, edit](v1::Channels& channels) {
    auto& choices = *channels.mutable_choices();
    EraseIf(choices,
            [&](const Choice& each) { return world.FindChannel(each.channel()) == nullptr; });
    const auto known = std::ranges::find(choices, channel.name, &Choice::channel);
    if (known != choices.end()) return edit(*known);
    Choice& choice = *choices.Add();
    choice.set_channel(channel.name);
    choice.set_joined(channel.audience != ChannelSpec::Audience::kGroup);
    edit(choice);
  });
  return 0;
}

int CharacterJoin(lua_State* lua) {
  return EditChoice(lua, [group = GroupAt(lua, 3, ChannelAt(lua, 2))](Choice& choice) {
    choice.set_joined(true);
    choice.set_group(group);
  });
}

int CharacterLeave(lua_State* lua) {
  return EditChoice(lua, [](Choice& choice) {
    choice.set_joined(false);
    choice.clear_group();
  });
}

int CharacterMute(lua_State* lua) {
  const Millis span(std::llround(NumberAt(lua, 3, "seconds", 0, kMaxSeconds) * 1000));
  return EditChoice(lua, [until = MillisOf(ContextOf(lua).now + span)](Choice& choice) {
    choice.set_muted_until_ms(until);
  });
}

std::string BlockedNameAt(lua_State* lua, int index) {
  // Four bytes for each letter, and room for those that case folding makes two of.
  constexpr size_t kMaxKeyBytes = 128;
  std::string key = NameKey(TextAt(lua, index, "a player's name"));
  if (key.empty() || key.size() > kMaxKeyBytes)
    Raise(lua, "a player's name must have 1 to {} bytes", kMaxKeyBytes);
  return key;
}

int CharacterBlock(lua_State* lua) {
  EntityRef& ref = CharacterAt(lua, 1);
  const std::string name = BlockedNameAt(lua, 2);
  const auto& blocked = ref.entity->state.character().channels().blocked();
  if (std::ranges::count(blocked, name) > 0) return 0;
  if (blocked.size() >= kMaxBlocked)
    RefuseIf(lua, Refuse(v1::OUTCOME_REFUSED, "You can block at most {} players.", kMaxBlocked));
  EditChannels(lua, ref, [name](v1::Channels& channels) { channels.add_blocked(name); });
  return 0;
}

int CharacterUnblock(lua_State* lua) {
  EditChannels(lua, CharacterAt(lua, 1), [name = BlockedNameAt(lua, 2)](v1::Channels& channels) {
    EraseIf(*channels.mutable_blocked(), [&](const std::string& each) { return each == name; });
  });
  return 0;
}

// With no name, it returns them all.
int CharacterBlocks(lua_State* lua) {
  const auto& blocked = EntityAt(lua, 1).entity->state.character().channels().blocked();
  Charge(lua, blocked.size());
  if (!lua_isnoneornil(lua, 2))
    return PushFlag(lua, std::ranges::count(blocked, BlockedNameAt(lua, 2)) > 0);
  lua_createtable(lua, blocked.size(), 0);
  for (lua_Integer position = 0; const std::string& name : blocked) {
    PushText(lua, name);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

int Announce(lua_State* lua) {
  const ChannelSpec& channel = ChannelAt(lua, 1);
  if (channel.audience == ChannelSpec::Audience::kPrivate)
    Raise(lua, "a private channel takes no announcements; send the player a message");
  v1::Chat line;
  line.set_type(v1::Chat::TYPE_LINE);
  line.set_channel(channel.name);
  line.set_words(Sanitize(TextAt(lua, 2, "an announcement")));
  line.set_group(GroupAt(lua, 3, channel));
  ScriptTransaction& transaction = BeginChange(lua, TransactionOf(lua)[ScriptTransaction::kPlace]);
  transaction.Defer([&place = transaction.place(), line] {
    place.AfterTurnCommits([&place, line] { place.AddEffect(effect::Announce{line}); });
  });
  return 0;
}

constexpr auto kChannelMethods = std::to_array<luaL_Reg>({
    {"block", CharacterBlock},
    {"blocks", CharacterBlocks},
    {"join", CharacterJoin},
    {"leave", CharacterLeave},
    {"mute", CharacterMute},
    {"unblock", CharacterUnblock},
    {nullptr, nullptr},
});

}  // namespace

void OpenChannelApi(lua_State* lua) { lua_register(lua, "announce", Announce); }

const luaL_Reg* ChannelMethods() { return kChannelMethods.data(); }

}  // namespace umwelt::scripting
