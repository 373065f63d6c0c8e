#include "services/content/settings.h"

#include "services/content/definitions/built_in.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/perception_keys.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kBeat{Dimension::kDuration, 0.01, 3600};
constexpr NumberRange kDayLength{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr NumberRange kHalfLife{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr NumberRange kFloor{Dimension::kNumber, 1e-12, 1};
constexpr NumberRange kSneakSpeed{Dimension::kShare, 0.01, 1};
constexpr NumberRange kRunSpeed{Dimension::kShare, 1, 10};
constexpr int kMaxChronicleEntries = 1000;

void ReadPaces(const YamlValue& value, v1::Paces& paces) {
  constexpr const char* kSpeedHelp = "As a multiple of a walk's.";
  constexpr const char* kNoiseHelp = "The intensity of the footsteps.";
  FieldReader each(value);
  if (const auto sneak = each.Get("sneak", "By default {speed: 0.5, noise: 0.0005}.")) {
    FieldReader fields(*sneak);
    if (const auto v = fields.Get("speed", kSpeedHelp))
      paces.set_sneak_speed(v->Number(kSneakSpeed));
    if (const auto v = fields.Get("noise", kNoiseHelp)) paces.set_sneak_noise(v->Number(kFactor));
  }
  if (const auto walk = each.Get("walk", "By default {noise: 0.002}.")) {
    FieldReader fields(*walk);
    if (const auto v = fields.Get("noise", kNoiseHelp)) paces.set_walk_noise(v->Number(kFactor));
  }
  if (const auto run = each.Get("run", "By default {speed: 2, noise: 0.2}.")) {
    FieldReader fields(*run);
    if (const auto v = fields.Get("speed", kSpeedHelp)) paces.set_run_speed(v->Number(kRunSpeed));
    if (const auto v = fields.Get("noise", kNoiseHelp)) paces.set_run_noise(v->Number(kFactor));
  }
}

void ReadMindSettings(const YamlValue& value, v1::MindSettings& settings) {
  FieldReader fields(value);
  if (const auto v = fields.Get("fondness_first", "Swaps the intimacy and fondness filters."))
    settings.set_fondness_first(v->Bool());
  if (const auto v = fields.Get("filters_per_cycle", "Spreads one choice over several cycles."))
    settings.set_filters_per_cycle(v->Count(1, 6));
  if (const auto v = fields.Get("drift", "The half-life of a change to a relationship."))
    settings.set_drift_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields.Get("calming", "The half-life of a change to a mood."))
    settings.set_mood_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields.Get("recovery", "The half-life of a fascination's wear."))
    settings.set_recovery_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields.Get("wear", "The share of a fascination that one use takes."))
    settings.set_wear(v->Number(kShare));
  if (const auto v =
          fields.Get("contagion", "How much of a speaker's emotion a listener takes on."))
    settings.set_contagion(v->Number(kShare));
  if (const auto v = fields.Get("flat", "A message of less intensity may be ignored."))
    settings.set_flat(v->Number(kShare));
  if (const auto v = fields.Get("stale", "News of this age is no longer passed on."))
    settings.set_stale_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields.Get("chronicle", "How many entries each Place's chronicle keeps."))
    settings.set_chronicle(v->Count(0, kMaxChronicleEntries));
  if (const auto v = fields.Get("takeover", "How long a brain waits for a silent driver."))
    settings.set_takeover_ms(v->Milliseconds(kHalfLife));
}

}  // namespace

v1::Settings DefaultSettings() {
  v1::Settings settings;
  Problems none;
  ReadSettings(BuiltInSection("settings", none), settings);
  return settings;
}

void ReadSettings(const YamlValue& value, v1::Settings& settings) {
  FieldReader fields(value);
  if (const auto v = fields.Get("beat", "How often creatures think. 1 s."))
    settings.set_beat_ms(v->Milliseconds(kBeat));
  if (const auto v = fields.Get("reach", "How far off a thing can be handled. 10 m."))
    settings.set_reach(v->Number(kDistance));
  if (const auto v =
          fields.Get("perception_floor", "The least reception that is perceived at all."))
    settings.set_perception_floor(v->Number(kFloor));
  if (const auto v = fields.Get("attention", "The least reception that is noticed unasked."))
    settings.set_attention(v->Number(kIntensity));
  if (const auto v = fields.Get("day", "From one dawn to the next. 2 h."))
    settings.set_day_ms(v->Milliseconds(kDayLength));
  if (const auto v = fields.Get("daylight", "The intensity of the light of day."))
    settings.set_daylight(v->Number(kIntensity));
  if (const auto v = fields.Get("twilight", "The intensity of the light at dawn and dusk."))
    settings.set_twilight(v->Number(kIntensity));
  if (const auto v = fields.Get("moonlight", "The intensity of the light at night."))
    settings.set_moonlight(v->Number(kIntensity));
  if (const auto v =
          fields.Get("indoor_light", "The intensity of the light in a Place that is not dark."))
    settings.set_indoor_light(v->Number(kIntensity));
  if (const auto v = fields.Get("exit_gain", "How much of a sound an open exit passes on."))
    settings.set_exit_gain(v->Number(kFactor));
  if (const auto v = fields.Get("door_gain", "How much of a sound a shut door passes on."))
    settings.set_door_gain(v->Number(kFactor));
  if (const auto v =
          fields.Get("relay_floor", "A relay passes on no sound that would come out weaker."))
    settings.set_relay_floor(v->Number(kIntensity));
  if (const auto v = fields.Get("doorway", "The entrance of a door that states none."))
    settings.set_doorway(ReadArea(*v));
  if (const auto v = fields.Get("draught", "What one drink takes."))
    settings.set_draught(v->Number(kAmount));
  if (const auto v =
          fields.Get("heavy", "The share of a bearer's strength from which a thing feels heavy."))
    settings.set_heavy(v->Number(kPortion));
  if (const auto v = fields.Get("paces", "How sneaking and running differ from walking."))
    ReadPaces(*v, *settings.mutable_paces());
  if (const auto v = fields.Get("minds", "What holds for all brains."))
    ReadMindSettings(*v, *settings.mutable_minds());
}

}  // namespace umwelt::content
