#include "actors/rules/stimuli/burst.h"

#include <algorithm>

#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

double EastOfDeed(const std::pair<Vec, const Burst::Deed*>& entry) { return entry.first.x; }

}  // namespace

bool Burst::Deed::Involves(Handle party) const {
  const v1::Action& action = emissions.front().stimulus.action();
  return origin == party || Handle{action.object().handle()} == party ||
         Handle{action.target().handle()} == party;
}

Burst::Burst(const World& world, std::vector<Emission> emissions)
    : emissions_(std::move(emissions)) {
  for (const Emission& emission : emissions_) {
    const PerceptionState* origin = emission.origin.get();
    if (deeds_.empty() || deeds_.back().emissions[0].stimulus.id() != emission.stimulus.id() ||
        deeds_.back().emissions[0].origin != emission.origin) {
      deeds_.push_back({{&emission, size_t{0}},
                        origin != nullptr ? origin->handle : Handle::kNone,
                        origin != nullptr && origin->SeemsCreature(),
                        false,
                        emission.stimulus.series()});
    }
    Deed& deed = deeds_.back();
    deed.emissions = {deed.emissions.data(), deed.emissions.size() + 1};
    const v1::Medium& medium = *emission.medium;
    if (!Has(medium)) media_.push_back(&medium);
    if (medium.contact()) continue;
    const bool visual = IsVisual(medium.key());
    deed.audible = deed.audible || !visual;
    (visual ? visual_peaks_ : audible_peaks_)
        .Add(PeakIntensities::SlotOf(world, medium), emission.stimulus.intensity());
  }

  for (const Deed& deed : deeds_) {
    const Emission& first = deed.emissions.front();
    const v1::Action& action = first.stimulus.action();
    for (const v1::Party* party : {&first.stimulus.source(), &action.object(), &action.target()}) {
      if (party->handle() != 0) by_party_.emplace_back(Handle{party->handle()}, &deed);
    }
    all_around_ = all_around_ || first.origin == nullptr;
    const Vec spot = first.origin ? first.origin->motion.At(TimeOf(action.time_ms())) : Vec();
    box_.Add(spot);
    if (deed.by_creature) {
      by_spot_.emplace_back(spot, &deed);
    } else {
      others_.push_back(&deed);
    }
  }
  std::ranges::sort(by_party_);
  std::ranges::sort(by_spot_, {}, EastOfDeed);
}

bool Burst::Has(const v1::Medium& medium) const { return std::ranges::count(media_, &medium) > 0; }

std::span<const std::pair<Handle, const Burst::Deed*>> Burst::Involving(Handle party) const {
  return std::ranges::equal_range(by_party_, party, {}, &std::pair<Handle, const Deed*>::first);
}

std::vector<const Burst::Deed*> Burst::Around(Vec spot, double metres, Handle party) const {
  std::vector<const Deed*> found = others_;
  for (const auto& [handle, deed] : Involving(party)) found.push_back(deed);
  for (auto each = std::ranges::lower_bound(by_spot_, spot.x - metres, {}, EastOfDeed);
       each != by_spot_.end() && each->first.x <= spot.x + metres; ++each) {
    if (Distance(each->first, spot) <= metres) found.push_back(each->second);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace umwelt
