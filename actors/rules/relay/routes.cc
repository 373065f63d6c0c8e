#include "actors/rules/relay/routes.h"

#include <algorithm>
#include <map>

#include "actors/rules/core/limits.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {
namespace {

// A window on a heap of coins shows this many of them.
constexpr size_t kMaxLastingStimuli = 256;

std::vector<MediumRoute> ExitRoutes(const World& world, const v1::Place& place,
                                    const v1::Kind& door, const v1::Exit& exit) {
  const v1::Medium* sound = &world.medium(kSound);
  std::vector<MediumRoute> routes = {
      {sound, sound, world.settings().exit_gain(), world.settings().door_gain(), false}};
  const auto route = [&](const v1::Gain& gain) -> MediumRoute& {
    const v1::Medium* from = &world.medium(gain.medium());
    auto found = std::ranges::find(routes, from, &MediumRoute::from);
    MediumRoute& made =
        found != routes.end() ? *found : routes.emplace_back(MediumRoute{from, from, 0, 0});
    made.to = &world.medium(gain.as());
    made.lasting = made.lasting || gain.gain() > 0;
    return made;
  };
  for (const v1::Gain& gain : door.passes_closed()) {
    MediumRoute& made = route(gain);
    made.shut = gain.gain();
    made.open = std::max(made.open, made.shut);
  }
  for (const v1::Gain& gain : door.passes_open()) route(gain).open = gain.gain();
  for (const v1::Gain& gain : exit.passes()) {
    MediumRoute& made = route(gain);
    made.open = gain.gain();
    made.shut = std::min(made.open, made.shut);
  }
  if (place.soundproof() || world.place(exit.to()).soundproof()) routes.erase(routes.begin());
  std::erase_if(routes, [](const MediumRoute& each) { return each.open == 0 && each.shut == 0; });
  return routes;
}

// In order of arrival. In a large Place, only the nearest.
std::vector<const PerceptionState*> SourcesAround(const StimulusSnapshot& snapshot, Vec spot,
                                                  const Sources* at_hand) {
  std::vector<const PerceptionState*> sources;
  for (const SourceTree* tree : snapshot.trees()) {
    const size_t most = sources.size() + (2 * kMaxLastingStimuli);
    Search(
        *tree, {.centre = spot},
        [](const PeakIntensities& /*peaks*/, double metres) { return 1 / (1 + metres); },
        [&](const IndexedSource& entry) {
          sources.push_back(entry.source.get());
          return sources.size() < most;
        });
  }
  for (const Sources* more : {at_hand, snapshot.images.get()}) {
    if (more == nullptr) continue;
    for (const SourcePtr& source : *more) sources.push_back(source.get());
  }
  std::ranges::sort(sources, {}, &PerceptionState::visit);
  sources.erase(std::ranges::unique(sources).begin(), sources.end());
  return sources;
}

}  // namespace

std::vector<MediumRoute> RoutesOf(const World& world, const v1::Place& place, const v1::Kind& kind,
                                  const v1::Exit* exit) {
  if (exit != nullptr) return ExitRoutes(world, place, kind, *exit);
  std::vector<MediumRoute> routes;
  for (const v1::Gain& gain : kind.relays()) {
    const v1::Gain* shut = FindGain(kind.passes_closed(), gain.medium());
    routes.push_back({&world.medium(gain.medium()), &world.medium(gain.as()), gain.gain(),
                      shut != nullptr ? shut->gain() : 0, true});
  }
  return routes;
}

void ConvertOnArrival(const v1::Kind& part, v1::Stimulus& stimulus) {
  const v1::Gain* gain = FindGain(part.relays(), stimulus.medium());
  if (gain == nullptr || gain->as() == gain->medium() || gain->gain() == 0) return;
  Amplify(stimulus, gain->gain());
  stimulus.set_medium(gain->as());
  stimulus.clear_shine();
}

std::vector<v1::Stimulus> LastingAt(const StimulusSnapshot& snapshot, const PerceptionState* inlet,
                                    const Sources* at_hand, const v1::Medium& medium, Time now) {
  const PerceptionState middle;
  const PerceptionState& receiver = inlet != nullptr ? *inlet : middle;
  std::vector<v1::Stimulus> stimuli;
  std::map<uint64_t, size_t> taken;
  const auto take = [&](const PerceptionState* source, const EncodedStimulus& encoded) {
    if (encoded.medium != &medium || stimuli.size() >= kMaxLastingStimuli) return;
    const double gain = TracePath(source, receiver, medium, now, snapshot.ground.get()).gain();
    if (gain == 0) return;
    v1::Stimulus stimulus = encoded.Decode();
    if (stimulus.hops() >= kMaxRelayHops ||
        std::ranges::count(stimulus.via(), Raw(receiver.id)) > 0) {
      return;
    }
    // Choosing by hops, not by intensity, makes any network of relays converge.
    const auto [entry, fresh] = taken.try_emplace(stimulus.id(), stimuli.size());
    if (!fresh && stimuli[entry->second].hops() <= stimulus.hops()) return;
    v1::Stimulus& kept = fresh ? stimuli.emplace_back() : stimuli[entry->second];
    kept = std::move(stimulus);
    Amplify(kept, gain);
  };
  for (const EncodedStimulus& stimulus : *snapshot.ambient) take(nullptr, stimulus);
  for (const PerceptionState* source : SourcesAround(snapshot, receiver.motion.At(now), at_hand)) {
    if (source == inlet) continue;
    for (const EncodedStimulus& stimulus : *source->stimuli) {
      // What is held is seen as a part of its holder, but its light gets through.
      const bool held = source->holder != nullptr && IsVisual(medium.key()) && stimulus.shine == 0;
      if (!held) take(source, stimulus);
    }
  }
  return stimuli;
}

}  // namespace umwelt
