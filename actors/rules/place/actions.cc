#include "actors/rules/place/actions.h"

#include <utility>
#include <vector>

#include "actors/rules/perception/description.h"

namespace umwelt {
namespace {

constexpr double kFeltIntensity = 1;

Description DescriptionOf(const Site& site, const Entity& entity) {
  return {site.world, entity.id, entity.handle, *entity.kind, entity.state};
}

// A party that does not show in the medium is there, but tells nothing of itself.
v1::Party PartyOf(const Site& site, const Entity& entity, std::string_view medium) {
  const Description description = DescriptionOf(site, entity);
  v1::Party party = description.In(medium);
  if (medium != kSound && description.IntensityIn(medium) <= 0) party.clear_attributes();
  return party;
}

v1::Stimulus StimulusOf(const Site& site, const Action& action, uint64_t id,
                        std::string_view medium, double intensity) {
  v1::Stimulus stimulus;
  stimulus.set_id(id);
  stimulus.set_medium(std::string(medium));
  stimulus.set_intensity(intensity);
  if (action.subject != nullptr)
    *stimulus.mutable_source() = PartyOf(site, *action.subject, medium);

  v1::Action& done = *stimulus.mutable_action();
  done.set_verb(std::string(action.verb));
  done.set_time_ms(MillisOf(site.now));
  const Entity& origin = action.subject != nullptr ? *action.subject : *action.object;
  *done.mutable_origin() = ToProto(origin.motion().At(site.now));
  // What is done to a thing makes it heard, but does not make it speak.
  const auto party = [&](const Entity& entity) {
    v1::Party made = PartyOf(site, entity, medium);
    if (medium == kSound) made.clear_attributes();
    return made;
  };
  if (action.object != nullptr) *done.mutable_object() = party(*action.object);
  if (action.target != nullptr) *done.mutable_target() = party(*action.target);
  done.set_words(action.words);
  done.set_direction(action.direction);
  return stimulus;
}

}  // namespace

void Show(Site& site, const Action& action) {
  const uint64_t id = site.random.Next();
  std::vector<v1::Stimulus> event;
  if (const double light = DescriptionOf(site, *action.subject).IntensityIn(kLight); light > 0) {
    event.push_back(StimulusOf(site, action, id, kLight, light));
  }
  event.push_back(StimulusOf(site, action, id, kTouch, kFeltIntensity));
  site.dispatcher.Emit(std::move(event));
}

void Feel(Site& site, const Action& action) {
  site.dispatcher.Emit({StimulusOf(site, action, site.random.Next(), kTouch, kFeltIntensity)});
}

v1::Stimulus SoundOf(Site& site, const Action& action, double intensity, double intimacy) {
  v1::Stimulus sound = StimulusOf(site, action, site.random.Next(), kSound, intensity);
  sound.mutable_action()->set_intimacy(intimacy);
  return sound;
}

}  // namespace umwelt
