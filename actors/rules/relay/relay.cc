#include "actors/rules/relay/relay.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/limits.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {

Relay::Relay(const World& world, EntityId id, const v1::EntityState& state)
    : world_(world), id_(id), has_parts_(!state.parts().empty()) {
  for (const uint64_t part : state.parts()) ends_[EntityId{part}] = EntityId::kNone;
}

Relay::Messages Relay::Receive(const StimulusBatch& batch) {
  const PerceptionState& own = **batch.snapshot->Find(batch.self);
  Messages out;
  const bool entered = batch.self != handle_;
  if (entered) Enter(batch, own, out);

  v1::Relayed relayed;
  v1::Lasting lasting;
  for (const MediumRoute& route : routes_) {
    if (!route.lasting) continue;
    for (v1::Stimulus& stimulus :
         LastingAt(*batch.snapshot, &own, batch.at_hand.get(), *route.from, batch.time)) {
      if (Transform(route, own.shut, stimulus)) *lasting.add_stimuli() = std::move(stimulus);
    }
  }
  if ((entered && CarriesLasting()) ||
      lasting.SerializeAsString() != lasting_.SerializeAsString()) {
    *relayed.mutable_lasting() = lasting_ = std::move(lasting);
  }

  for (const auto& burst : batch.bursts) {
    for (const Emission& emission : burst->emissions()) {
      const auto route = std::ranges::find(routes_, emission.medium, &MediumRoute::from);
      if (route == routes_.end() || emission.repeated) continue;
      v1::Stimulus stimulus = emission.stimulus;
      const Time when = TimeOf(stimulus.action().time_ms());
      Amplify(
          stimulus,
          TracePath(emission.origin.get(), own, *route->from, when, emission.ground.get()).gain());
      if (Transform(*route, own.shut, stimulus)) {
        *relayed.add_actions() = std::move(stimulus);
      }
    }
  }
  if (relayed.has_lasting() || !relayed.actions().empty()) {
    std::ranges::move(ToAll(relayed), std::back_inserter(out));
  }
  return out;
}

void Relay::Enter(const StimulusBatch& batch, const PerceptionState& own, Messages& out) {
  handle_ = batch.self;
  place_ = PlaceId(batch.snapshot->place->key());
  routes_ = RoutesOf(world_, *batch.snapshot->place, *own.kind, own.exit);
  if (own.exit != nullptr) {
    ends_ = {{EntityId::kNone, PlaceId(own.exit->to())}};
  } else if (!has_parts_) {
    ends_ = {{id_, place_}};
  } else {
    Greet(out);
  }
}

bool Relay::CarriesLasting() const { return std::ranges::any_of(routes_, &MediumRoute::lasting); }

void Relay::Greet(Messages& out) const {
  for (const auto& [part, place] : ends_) {
    out.push_back(MessageTo(part, place.value_or(EntityId::kNone)));
    out.back().mutable_part_news()->set_greeting(true);
  }
}

// Resends the relay's location and its lasting stimuli, even if it has none.
Relay::Messages Relay::Resend() const {
  Messages out;
  if (CarriesLasting()) {
    v1::Relayed relayed;
    *relayed.mutable_lasting() = lasting_;
    out = ToAll(relayed);
  }
  if (has_parts_ && handle_ != Handle::kNone) Greet(out);
  return out;
}

Relay::Messages Relay::HandleMessage(const v1::PlaceMessage& message) {
  if (message.has_resend()) return Resend();
  const EntityId part{message.from_entity()};
  const EntityId place{message.from()};
  if (message.part_news().away()) {
    ends_[part].reset();
    return {};
  }
  Messages out;
  if (has_parts_) ends_[part] = place;
  if (message.part_news().greeting()) out.emplace_back(MessageTo(part, place)).mutable_part_news();
  if (CarriesLasting()) {
    *out.emplace_back(MessageTo(part, place)).mutable_relayed()->mutable_lasting() = lasting_;
  }
  return out;
}

Relay::Messages Relay::Close() {
  if (!has_parts_ || lasting_.stimuli().empty()) return {};
  v1::Relayed nothing;
  nothing.mutable_lasting();
  nothing.set_overtakable(true);
  return ToAll(nothing);
}

// Returns whether the stimulus is to be passed on.
bool Relay::Transform(const MediumRoute& route, bool shut, v1::Stimulus& stimulus) const {
  if (stimulus.everywhere() || stimulus.hops() >= kMaxRelayHops ||
      std::ranges::count(stimulus.via(), Raw(id_)) > 0)
    return false;
  Amplify(stimulus, shut ? route.shut : route.open);
  stimulus.set_medium(route.to->key());
  if (route.to != route.from) stimulus.clear_shine();
  stimulus.set_hops(stimulus.hops() + 1);
  stimulus.add_via(Raw(id_));
  return stimulus.intensity() > 0 &&
         Reaches(stimulus.intensity(), LeastPassed(world_, *route.from));
}

v1::PlaceMessage Relay::MessageTo(EntityId part, EntityId place) const {
  v1::PlaceMessage message;
  message.set_from(Raw(place_));
  message.set_from_entity(Raw(id_));
  message.set_to(Raw(place));
  message.set_to_entity(Raw(part));
  return message;
}

Relay::Messages Relay::ToAll(const v1::Relayed& relayed) const {
  Messages out;
  for (const auto& [part, place] : ends_) {
    if (place) *out.emplace_back(MessageTo(part, *place)).mutable_relayed() = relayed;
  }
  return out;
}

}  // namespace umwelt
