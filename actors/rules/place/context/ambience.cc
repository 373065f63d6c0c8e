#include "actors/rules/place/context/ambience.h"

#include <algorithm>
#include <vector>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

// Beyond this, the one that would end first makes room.
constexpr int kMaxLingering = 16;

v1::Signal AmbientLight(double intensity, std::string_view what) {
  v1::Signal light;
  light.set_medium(std::string(kLight));
  light.set_intensity(intensity);
  light.set_what(std::string(what));
  return light;
}

void RefreshAmbience(Site& site) {
  auto& lingering = *site.state.mutable_lingering();
  EraseIf(lingering, [&](const auto& each) { return TimeOf(each.ends_ms()) <= site.now; });

  std::vector<v1::Signal> signals;
  if (!site.place.dark() && site.place.outdoors()) {
    const Sky sky = SkyAt(site.world.content(), site.now);
    signals.push_back(AmbientLight(sky.intensity, sky.what));
  } else if (!site.place.dark()) {
    signals.push_back(AmbientLight(site.world.settings().indoor_light(), ""));
  }
  signals.insert(signals.end(), site.place.ambient().begin(), site.place.ambient().end());
  for (const v1::Lingering& each : lingering) signals.push_back(each.signal());
  site.scenery.SetAmbient(signals);

  const Timers::Key key{Handle::kNone, Timers::Purpose::kLingering};
  if (lingering.empty()) return site.timers.Cancel(key);
  const auto first = std::ranges::min_element(lingering, {}, &v1::Lingering::ends_ms);
  site.timers.Set(key, TimeOf(first->ends_ms()), [&site] { RefreshAmbience(site); });
}

void FollowTheSky(Site& site) {
  RefreshAmbience(site);
  site.timers.At(SkyAt(site.world.content(), site.now).until, [&site] { FollowTheSky(site); });
}

}  // namespace

void BeginAmbience(Site& site) {
  // The builder may have removed a medium since.
  EraseIf(*site.state.mutable_lingering(), [&](const v1::Lingering& each) {
    return site.world.FindMedium(each.signal().medium()) == nullptr;
  });
  if (site.place.outdoors() && !site.place.dark()) {
    FollowTheSky(site);
  } else {
    RefreshAmbience(site);
  }
}

void Broadcast(Site& site, const v1::Signal& signal, Entity* source) {
  if (signal.lasts_ms() == 0) {
    // Thrown speech is made exactly as true speech is.
    const bool speech = !signal.words().empty();
    Emit(site,
         {.verb = speech ? "say" : "occur",
          .subject = source,
          .words = speech ? signal.words() : signal.what(),
          .everywhere = signal.everywhere()},
         signal.medium(), signal.intensity());
    return;
  }
  auto& lingering = *site.state.mutable_lingering();
  auto slot = std::ranges::find_if(lingering, [&](const v1::Lingering& each) {
    return each.signal().SerializeAsString() == signal.SerializeAsString();
  });
  if (slot == lingering.end() && lingering.size() >= kMaxLingering) {
    slot = std::ranges::min_element(lingering, {}, &v1::Lingering::ends_ms);
  }
  v1::Lingering& entry = slot != lingering.end() ? *slot : *lingering.Add();
  *entry.mutable_signal() = signal;
  entry.set_ends_ms(MillisOf(site.now) + signal.lasts_ms());
  site.ledger.Touch(site.id, Durability::kSoft);
  RefreshAmbience(site);
}

}  // namespace umwelt
