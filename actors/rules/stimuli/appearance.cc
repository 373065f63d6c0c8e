#include "actors/rules/stimuli/appearance.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "actors/rules/bulk/body.h"
#include "actors/rules/bulk/counts.h"
#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/units.h"
#include "actors/rules/core/random.h"
#include "actors/rules/stimuli/revealed.h"

namespace umwelt {
namespace {

// A kind, a lid or a flame is made out at a tenth of normal reception.
constexpr double kObviousIntensity = 10;
// A smell or a sound is identified well below the threshold of attention, so `smell` and `listen`
// find more than is noticed unasked.
constexpr double kDistinctIntensity = 100;

// The influences applied to the subject, and then those of what it wears.
std::vector<const v1::Influence*> AddedInfluences(const World& world,
                                                  const Appearance::Subject& subject) {
  std::vector<const v1::Influence*> influences;
  for (const v1::InfluenceState& applied : subject.state.influences()) {
    // The builder may have removed it since.
    if (const auto* influence = world.FindInfluence(applied.key())) influences.push_back(influence);
  }
  for (const v1::Kind* garment : subject.worn) {
    for (const std::string& key : garment->confers()) influences.push_back(&world.influence(key));
  }
  return influences;
}

const v1::Kind& KindUnderIllusions(const World& world, const v1::Kind& kind,
                                   const std::vector<const v1::Influence*>& added) {
  const v1::Kind* apparent_kind = &kind;
  const auto consider = [&](const v1::Influence& influence) {
    if (!influence.seems().empty()) apparent_kind = &world.kind(influence.seems());
  };
  for (const std::string& key : kind.influences()) consider(world.influence(key));
  for (const v1::Influence* influence : added) consider(*influence);
  return *apparent_kind;
}

}  // namespace

// A property that is named after a medium shows in it: `smell: fresh bread`.
void Appearance::AddProperty(const v1::Property& property) {
  const std::string& name = property.name();
  // A table or a reference hides any value that the kind has for it.
  if (property.has_data()) return properties_.erase(name);
  properties_[name] = ValueOf(property);
  if (world_.FindMedium(name) != nullptr)
    EntryFor(name).entries.emplace(name, name == kTouch ? 1 : kDistinctIntensity);
}

Appearance::InMedium& Appearance::EntryFor(const std::string& medium) {
  InMedium& in_medium = media_[medium];
  if (medium == kSound && in_medium.intensity == 0) in_medium.intensity = 1;
  return in_medium;
}

// What a script describes is seen, unless it is shown in some other way.
void Appearance::AddScripted(const v1::ScriptState& script) {
  for (const v1::Property& property : script.properties()) AddProperty(property);
  for (const v1::Property& property : script.described()) {
    AddProperty(property);
    const auto lists = [&](const auto& each) {
      return each.second.entries.contains(property.name());
    };
    if (std::ranges::none_of(media_, lists)) media_[kLight].entries.emplace(property.name(), 1);
  }
}

template <typename Source>
void Appearance::Apply(const Source& source) {
  for (const v1::Property& property : source.properties()) AddProperty(property);
  for (const v1::Column& shows : source.shows()) {
    InMedium& in_medium = EntryFor(shows.medium());
    if (shows.has_intensity()) in_medium.intensity = shows.intensity();
    for (const v1::Shown& shown : shows.entries())
      in_medium.entries[shown.property()] = shown.intensity();
  }
}

const v1::Kind& Appearance::ApparentKind(const World& world, const Subject& subject) {
  return KindUnderIllusions(world, subject.kind, AddedInfluences(world, subject));
}

EntityId Appearance::ApparentIdentity(const Subject& subject, const v1::Kind& apparent_kind) {
  if (&apparent_kind == &subject.kind) return subject.id;
  return EntityId{Mix(Raw(subject.id), StableHash(apparent_kind.key()))};
}

// Under an illusion the subject appears wholly as the other kind, so that nothing in the structure
// of a percept distinguishes it from a real one.
Appearance::Appearance(const World& world, const Subject& subject)
    : world_(world), id_(subject.id), handle_(subject.handle) {
  // Unless its kind says otherwise, anything can be seen and felt, and is silent until it speaks.
  static const FlatMap<std::string_view, double> kSeen = {{kKindAttribute, kObviousIntensity},
                                                          {kIdentityAttribute, 1},
                                                          {kStateAttribute, kObviousIntensity},
                                                          {kFlameAttribute, kObviousIntensity},
                                                          {kSizeAttribute, 1},
                                                          {kColourAttribute, 1},
                                                          {kAmountAttribute, 1},
                                                          {kPostureAttribute, kObviousIntensity}};
  static const FlatMap<std::string_view, double> kFelt = {{kKindAttribute, 1},
                                                          {kStateAttribute, 1},
                                                          {kFlameAttribute, 1},
                                                          {kSizeAttribute, 1},
                                                          {kAmountAttribute, 1}};
  constexpr size_t kUsualEntries = 8;
  media_.reserve(kUsualEntries);
  properties_.reserve(kUsualEntries);
  media_[kLight].entries = kSeen;
  media_[kSound].intensity = 0;
  media_[kTouch].entries = kFelt;

  const std::vector<const v1::Influence*> added = AddedInfluences(world, subject);
  const v1::Kind& apparent_kind = KindUnderIllusions(world, subject.kind, added);
  apparent_kind_ = &apparent_kind;
  AddState(subject, apparent_kind);
  Apply(apparent_kind);
  for (const std::string& key : apparent_kind.influences()) Apply(world.influence(key));
  if (&apparent_kind == &subject.kind) AddScripted(subject.state.script());
  for (const v1::Influence* influence : added) Apply(*influence);
  ApplyLight(subject, apparent_kind);

  // An observer who makes out the identity also gets the public name.
  const auto add_name = [](InMedium& in_medium) {
    const auto identity = in_medium.entries.find(kIdentityAttribute);
    if (identity != in_medium.entries.end())
      in_medium.entries.emplace(kNameAttribute, identity->second);
  };
  voice_ = media_[kSound];
  voice_.entries.emplace(kIdentityAttribute, 1);
  add_name(voice_);
  for (auto& [medium, in_medium] : media_) add_name(in_medium);
}

void Appearance::AddState(const Subject& subject, const v1::Kind& apparent_kind) {
  const v1::EntityState& state = subject.state;
  const bool disguised = &apparent_kind != &subject.kind;
  if (apparent_kind.stacks() || (!disguised && state.count() > 1))
    count_ = std::max<uint64_t>(1, state.count());
  properties_[kKindAttribute] = apparent_kind.key();
  properties_[kIdentityAttribute] = std::to_string(Raw(ApparentIdentity(subject, apparent_kind)));
  const bool publicly_named = !disguised && !apparent_kind.stranger() && !state.name().empty();
  if (const std::string& name = publicly_named ? state.name() : apparent_kind.name();
      !name.empty()) {
    properties_[kNameAttribute] = name;
  }
  const double growth = disguised ? 1 : 1.0 - state.immaturity();
  if (apparent_kind.has_relative_size() ? apparent_kind.relative_size() > 0 : growth < 1) {
    properties_[kSizeAttribute] =
        growth < 1 ? std::round(FullSizeOf(apparent_kind) * growth) : FullSizeOf(apparent_kind);
  }

  if (state.seat() != 0) properties_[kPostureAttribute] = "sitting";
  // No disguise hides what a creature feels.
  if (!state.feeling().empty()) {
    properties_[kFeelingMedium] = state.feeling();
    media_[kFeelingMedium].entries.emplace(kFeelingMedium, kDistinctIntensity);
  }
  if (bulk::IsFluid(apparent_kind.bulk())) {
    const double m3 = state.amount() > 0
                          ? static_cast<double>(state.amount()) / bulk::kMillilitresPerM3
                          : apparent_kind.bulk().min_volume().value();
    properties_[kAmountAttribute] = RoundTo(2, m3);
  }

  const bool lidded = state.closure() != v1::CLOSURE_UNSPECIFIED;
  if (disguised ? apparent_kind.closure() != v1::CLOSURE_UNSPECIFIED : lidded) {
    // A lock does not show.
    const v1::Closure closure = lidded ? state.closure() : apparent_kind.closure();
    properties_[kStateAttribute] = closure == v1::CLOSURE_OPEN ? "open" : "closed";
  }
  if (apparent_kind.lamp().flame()) {
    properties_[kFlameAttribute] = GlowOf(subject.kind, state) > 0   ? "lit"
                                   : IsBurntOut(subject.kind, state) ? "burnt-out"
                                                                     : "unlit";
  }
}

void Appearance::ApplyLight(const Subject& subject, const v1::Kind& apparent_kind) {
  const double glow = GlowOf(subject.kind, subject.state);
  if (glow > 0) lamp_ = &subject.kind.lamp();
  const double visibility = apparent_kind.has_visibility() ? apparent_kind.visibility() : 1;
  double& intensity = media_[kLight].intensity;
  // The glow of an illusion is seen, but lights nothing.
  const double apparent_glow = apparent_kind.lamp().flame() ? 0 : apparent_kind.lamp().intensity();
  if (glow == 0 && apparent_glow == 0) reflectance_ = intensity * visibility;
  intensity = std::max({glow, apparent_glow, intensity * visibility * subject.light.intensity});

  if (!properties_.contains(kColourAttribute) || glow > 0 || apparent_glow > 0) return;
  if (auto* text = std::get_if<std::string>(&properties_[kColourAttribute]))
    *text = subject.light.Tint(*text);
}

EncodedStimuli Appearance::Lasting() const {
  EncodedStimuli stimuli;
  for (const auto& [medium, in_medium] : media_) {
    if (in_medium.intensity <= 0) continue;
    v1::Stimulus stimulus;
    stimulus.set_medium(std::string(medium));
    // The id is a hash of the content, so an observer's errors survive a move or a change of light.
    *stimulus.mutable_source() = PartyOf(in_medium);
    stimulus.mutable_source()->clear_handle();
    stimulus.set_id(Mix(Raw(id_), StableHash(stimulus.SerializeAsString())));
    stimulus.mutable_source()->set_handle(Raw(handle_));
    stimulus.set_intensity(in_medium.intensity);
    stimulus.set_emitter(Raw(id_));
    if (medium == kLight && lamp_ != nullptr) {
      stimulus.set_shine(lamp_->intensity());
      stimulus.set_colour(lamp_->colour());
    }
    stimuli.emplace_back(world_, stimulus);
  }
  stimuli.shrink_to_fit();
  return stimuli;
}

double Appearance::IntensityIn(std::string_view medium) const {
  const auto found = media_.find(medium);
  return found == media_.end() ? 0 : found->second.intensity;
}

v1::Party Appearance::In(std::string_view medium) const {
  if (medium == kSound) return PartyOf(voice_);
  const auto in_medium = media_.find(medium);
  return in_medium != media_.end() ? PartyOf(in_medium->second) : PartyOf({});
}

v1::Party Appearance::PartyOf(const InMedium& in_medium) const {
  v1::Party party;
  party.set_handle(Raw(handle_));
  for (const auto& [name, intensity] : in_medium.entries) {
    const auto property = properties_.find(name);
    if (intensity <= 0 || property == properties_.end()) continue;
    v1::Attribute& attribute = *party.add_attributes();
    *attribute.mutable_property() = MakeProperty(std::string(name), property->second);
    attribute.set_intensity(intensity);
  }
  const auto kind = in_medium.entries.find(kKindAttribute);
  if (kind != in_medium.entries.end() && kind->second > 0) AddRevealed(party);
  return party;
}

void Appearance::AddRevealed(v1::Party& party) const {
  const auto add = [&](std::string_view name, const Value& value) {
    *party.add_attributes()->mutable_property() = MakeProperty(std::string(name), value);
  };
  if (count_ > 0)
    add(kRoughCountAttribute, Numeric::Integer(static_cast<int64_t>(RoughCount(count_))));
  for (const std::string& name : apparent_kind_->reveals()) {
    const auto property = properties_.find(name);
    if (property != properties_.end()) add(name, property->second);
  }
}

v1::Stimulus FootstepsOf(EntityId id, Handle handle, double intensity) {
  // Whoever hears them at all knows them for what they are.
  constexpr double kUnmistakable = 1e6;
  v1::Stimulus stimulus;
  stimulus.set_id(Mix(Raw(id), StableHash("footsteps")));
  stimulus.set_medium(std::string(kSound));
  stimulus.set_intensity(intensity);
  stimulus.set_emitter(Raw(id));
  stimulus.mutable_source()->set_handle(Raw(handle));
  v1::Attribute& what = *stimulus.mutable_source()->add_attributes();
  *what.mutable_property() = MakeProperty(std::string(kSound), "footsteps");
  what.set_intensity(kUnmistakable);
  return stimulus;
}

v1::Stimulus StimulusOf(const v1::Signal& signal) {
  v1::Stimulus stimulus;
  stimulus.set_id(StableHash(signal.SerializeAsString()));
  stimulus.set_medium(signal.medium());
  stimulus.set_intensity(signal.intensity());
  if (signal.medium() == kLight) stimulus.set_shine(signal.intensity());
  stimulus.set_colour(signal.colour());
  stimulus.set_everywhere(signal.everywhere());
  if (!signal.what().empty()) {
    v1::Attribute& what = *stimulus.mutable_source()->add_attributes();
    *what.mutable_property() = MakeProperty(signal.medium(), signal.what());
    what.set_intensity(kDistinctIntensity);
  }
  return stimulus;
}

}  // namespace umwelt
