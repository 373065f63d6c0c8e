#include "actors/rules/place/earshot.h"

#include <algorithm>

#include "actors/rules/limits.h"
#include "actors/rules/place/doors.h"

namespace umwelt {

void Earshot::Emit(v1::Stimulus sound) {
  if (sound.intensity() * kOpenGain >= kLeastCarried || sound.action().hops() > 0) {
    if (carried_.size() >= kRememberedSounds) carried_.pop_front();
    carried_.emplace_back(sound.id(), sound.intensity());
  }
  for (const v1::Exit& exit : site_.place.exits()) {
    const double intensity = sound.intensity() * (IsShut(site_, exit) ? kShutGain : kOpenGain);
    if (intensity < kLeastCarried || sound.action().hops() >= kMaxRelayHops) continue;
    v1::PlaceMessage message;
    v1::Stimulus& relayed = *message.mutable_relayed() = sound;
    relayed.set_intensity(intensity);
    relayed.mutable_action()->set_hops(sound.action().hops() + 1);
    relayed.mutable_source()->clear_handle();
    site_.Send(PlaceId(exit.to()), std::move(message));
  }
  site_.dispatcher.Emit({std::move(sound)});
}

void Earshot::Receive(EntityId from, v1::Stimulus sound) {
  const bool heard_as_well = std::ranges::any_of(carried_, [&](const auto& earlier) {
    return earlier.first == sound.id() && earlier.second >= sound.intensity();
  });
  if (heard_as_well) return;
  const v1::Exit* exit = ExitToward(site_.place, from);
  v1::Action& action = *sound.mutable_action();
  *action.mutable_origin() = ToProto(exit != nullptr ? PositionOf(site_.place, *exit) : Vec());
  action.set_through(exit != nullptr && !exit->hidden() ? exit->direction() : "elsewhere");
  Emit(std::move(sound));
}

}  // namespace umwelt
