#include "actors/rules/entity/channel_voice.h"

#include <algorithm>

#include "actors/rules/core/sanction.h"
#include "actors/rules/language/player_names.h"

namespace umwelt {

void ChannelVoice::Update(const v1::CharacterState& character) {
  channels_ = character.channels();
  mute_ = character.has_mute() ? std::optional(character.mute()) : std::nullopt;
}

v1::Channels::Choice ChannelVoice::ChoiceOn(const ChannelSpec& channel) const {
  const auto found =
      std::ranges::find(channels_.choices(), channel.name, &v1::Channels::Choice::channel);
  const bool grouped = channel.audience == ChannelSpec::Audience::kGroup;
  // The builder may have changed the channel's audience since.
  if (found != channels_.choices().end() && (!found->joined() || grouped != found->group().empty()))
    return *found;
  v1::Channels::Choice usual;
  usual.set_joined(!grouped);
  return usual;
}

v1::ChatListener ChannelVoice::Listener() const {
  v1::ChatListener listener;
  listener.set_name(name_);
  *listener.mutable_blocked() = channels_.blocked();
  for (const ChannelSpec& channel : world_.channels()) {
    const v1::Channels::Choice choice = ChoiceOn(channel);
    if (!choice.joined()) continue;
    v1::ChatListener::Tuning& tuning = *listener.add_tunings();
    tuning.set_channel(channel.name);
    tuning.set_group(channel.audience == ChannelSpec::Audience::kPrivate ? NameKey(name_)
                                                                         : choice.group());
  }
  return listener;
}

Answer ChannelVoice::Use(const ChannelVerb& verb, const std::string& words, Time now,
                         ForChannels& out) const {
  const ChannelSpec& channel = *world_.FindChannel(verb.channel);
  const v1::Channels::Choice choice = ChoiceOn(channel);
  if (!choice.joined())
    return {v1::OUTCOME_REFUSED, fmt::format("You are not on the {} channel.", channel.label),
            "not_on_channel"};
  v1::Chat chat;
  chat.set_channel(channel.name);
  chat.set_group(choice.group());
  if (verb.use != ChannelVerb::Use::kSay) {
    chat.set_type(verb.use == ChannelVerb::Use::kWho ? v1::Chat::TYPE_PRESENT
                                                     : v1::Chat::TYPE_RECALLED);
    out.chat.push_back(std::move(chat));
    return {};
  }

  if (mute_ && EndOf(*mute_) > now) {
    return Refuse(v1::OUTCOME_MUTED, "An operator has muted you{}{}", DescribeSanction(*mute_),
                  mute_->reason().empty() ? "." : "");
  }
  if (TimeOf(choice.muted_until_ms()) > now)
    return Refuse(v1::OUTCOME_MUTED, "You are muted on the {} channel.", channel.label);
  chat.set_type(v1::Chat::TYPE_LINE);
  chat.set_speaker(name_);
  chat.set_words(words);
  if (channel.audience == ChannelSpec::Audience::kPrivate) {
    const auto [listener, line] = SplitLeadingName(words);
    if (line.empty())
      return Refuse(v1::OUTCOME_BAD_SYNTAX, "Give a player's name, and then your words.");
    chat.set_listener(std::string(listener));
    chat.set_words(std::string(line));
  }
  out.chat.push_back(std::move(chat));
  return {};
}

}  // namespace umwelt
