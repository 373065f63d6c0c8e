#include "actors/rules/place/context/ambience.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

// Beyond this, a new signal replaces the one that would end first.
constexpr int kMaxLastingSignals = 16;

v1::Signal AmbientLight(double intensity, std::string_view what) {
  v1::Signal light;
  light.set_medium(std::string(kLight));
  light.set_intensity(intensity);
  light.set_what(std::string(what));
  return light;
}

void RefreshAmbience(PlaceContext& place) {
  const auto& lingering = place.own_state().lingering();
  // The builder may have removed a signal's medium since it was stored.
  const auto ended = [&](const v1::Lingering& each) {
    return TimeOf(each.ends_ms()) <= place.now() ||
           place.world().FindMedium(each.signal().medium()) == nullptr;
  };
  if (!lingering.empty())
    EraseIf(*place.EditOwnState(Durability::kInMemory).mutable_lingering(), ended);

  std::vector<v1::Signal> signals;
  if (!place.definition().dark() && place.definition().outdoors()) {
    const Sky sky = SkyAt(place.world().content(), place.now());
    signals.push_back(AmbientLight(sky.intensity, sky.what));
  } else if (!place.definition().dark()) {
    signals.push_back(AmbientLight(place.world().settings().indoor_light(), ""));
  }
  signals.insert(signals.end(), place.definition().ambient().begin(),
                 place.definition().ambient().end());
  for (const v1::Lingering& each : lingering) signals.push_back(each.signal());
  place.lasting().SetAmbient(signals);

  const Timers::Key key{Handle::kNone, Timers::Purpose::kLastingSignal};
  if (lingering.empty()) return place.timers().Cancel(key);
  const auto first = std::ranges::min_element(lingering, {}, &v1::Lingering::ends_ms);
  place.timers().Set(key, TimeOf(first->ends_ms()), [&place] { RefreshAmbience(place); });
}

}  // namespace

void BeginAmbience(PlaceContext& place) {
  RefreshAmbience(place);
  if (!place.definition().outdoors() || place.definition().dark()) return;
  place.timers().At(SkyAt(place.world().content(), place.now()).until,
                    [&place] { BeginAmbience(place); });
}

void Broadcast(PlaceContext& place, const v1::Signal& signal, Entity* source) {
  if (signal.lasts_ms() == 0) {
    // Ventriloquism must be indistinguishable from real speech.
    const bool speech = !signal.words().empty();
    Emit(place,
         {.verb = speech ? "say" : "occur",
          .subject = source,
          .words = speech ? signal.words() : signal.what(),
          .everywhere = signal.everywhere()},
         signal.medium(), signal.intensity());
    return;
  }
  auto& lingering = *place.EditOwnState(Durability::kSoft).mutable_lingering();
  auto slot = std::ranges::find_if(lingering, [&](const v1::Lingering& each) {
    return each.signal().SerializeAsString() == signal.SerializeAsString();
  });
  if (slot == lingering.end() && lingering.size() >= kMaxLastingSignals) {
    slot = std::ranges::min_element(lingering, {}, &v1::Lingering::ends_ms);
  }
  v1::Lingering& entry = slot != lingering.end() ? *slot : *lingering.Add();
  *entry.mutable_signal() = signal;
  entry.set_ends_ms(MillisOf(place.now()) + signal.lasts_ms());
  RefreshAmbience(place);
}

}  // namespace umwelt
