#include "actors/rules/place/stimuli/relayed_images.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace umwelt {

bool RelayedImages::Set(const Entity& relay_end, EntityId from, const v1::Lasting& lasting,
                        uint64_t& created) {
  std::vector<Handle> order;
  std::map<Handle, EncodedStimuli> by_original;
  for (v1::Stimulus stimulus : lasting.stimuli()) {
    const Handle original{stimulus.source().handle()};
    if (!by_original.contains(original)) order.push_back(original);
    stimulus.add_via(Raw(relay_end.id));
    by_original[original].emplace_back(world_, stimulus);
  }
  bool changed =
      std::erase_if(images_, [&](const auto& entry) {
        const auto& [through, sender, original] = entry.first;
        return through == relay_end.handle && sender == from && !by_original.contains(original);
      }) > 0;
  for (const Handle original : order) {
    const Key key{relay_end.handle, from, original};
    if (images_.size() >= kMaxImages && !images_.contains(key)) continue;
    Image& image = images_[key];
    EncodedStimuli& stimuli = by_original[original];
    if (image.stimuli != nullptr && *image.stimuli == stimuli) continue;
    if (image.visit == 0) image.visit = contents_.NextVisit();
    created += stimuli.size();
    image.stimuli = std::make_shared<const EncodedStimuli>(std::move(stimuli));
    image.state = nullptr;
    changed = true;
  }
  return changed;
}

bool RelayedImages::EraseThrough(const Entity& relay_end) {
  const size_t before = images_.size();
  auto each = images_.lower_bound({relay_end.handle, EntityId::kNone, Handle::kNone});
  while (each != images_.end() && std::get<0>(each->first) == relay_end.handle)
    each = images_.erase(each);
  return images_.size() != before;
}

bool RelayedImages::IsOutdated(EntityId emitter, Handle original) const {
  const Entity* here = contents_.Find(emitter);
  return here != nullptr && here->handle != original;
}

void RelayedImages::ForEachStimulus(
    absl::FunctionRef<void(const Entity&, const EncodedStimulus&)> visit) const {
  for (const auto& [key, image] : images_) {
    const Entity& relay_end = *contents_.Find(std::get<0>(key));
    for (const EncodedStimulus& stimulus : *image.stimuli) visit(relay_end, stimulus);
  }
}

Sources RelayedImages::States() {
  Sources states;
  for (auto& [key, image] : images_) {
    const auto& [through, sender, original] = key;
    if (IsOutdated(image.stimuli->front().emitter, original)) continue;
    const SourcePtr& relay_end = contents_.Find(through)->cache.state;
    if (image.state == nullptr || image.state->relay_end != relay_end) {
      image.state = std::make_shared<const PerceptionState>(
          PerceptionState{.handle = contents_.HandleOf(image.visit),
                          .stimuli = image.stimuli,
                          .motion = relay_end->motion,
                          .relay_end = relay_end,
                          .original = original,
                          .visit = image.visit});
    }
    states.push_back(image.state);
  }
  std::ranges::sort(states, {}, &PerceptionState::visit);
  return states;
}

}  // namespace umwelt
