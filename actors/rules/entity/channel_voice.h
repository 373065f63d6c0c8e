// A character's part in the channels. Its lines go from its own actor to its session, and wake no
// Place.
#pragma once

#include <string>

#include "actors/rules/core/frame.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/core/world.h"

namespace umwelt {

class ChannelVoice {
 public:
  ChannelVoice(const World& world, const v1::EntityState& state)
      : world_(world), name_(state.name()) {
    Update(state.character());
  }

  // See effect::Tell.
  void Update(const v1::CharacterState& character);

  v1::ChatListener Listener() const;
  // If it may use the verb, adds the line or the request to `out`.
  Answer Use(const ChannelVerb& verb, const std::string& words, Time now, ForChannels& out) const;

 private:
  // What a script has chosen, or else what holds for everybody.
  v1::Channels::Choice ChoiceOn(const ChannelSpec& channel) const;

  const World& world_;
  const std::string name_;
  v1::Channels channels_;
  std::optional<v1::Sanction> mute_;
};

}  // namespace umwelt
