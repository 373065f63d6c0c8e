#include "services/content/definitions/perception_keys.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/verb.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/definitions/scripts.h"

namespace umwelt::content {
namespace {

constexpr Range kIntensity{Dimension::kNumber, 1e-9, 1e9};
constexpr Range kFactor{Dimension::kNumber, 0, 1e6};
constexpr Range kSpan{Dimension::kDuration, 0.001, 3650.0 * 86400};
constexpr Range kDayLength{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr double kUsualFlame = 3;

void SetText(std::string_view name, const Value& value, Repeated<v1::Property>& properties) {
  const auto old = std::ranges::find(properties, name, &v1::Property::name);
  if (old != properties.end()) properties.erase(old);
  if (value.IsNone()) return;
  v1::Property& property = *properties.Add();
  property.set_name(std::string(name));
  property.set_text(value.Name());
}

std::string ReadPaint(const Value& value) {
  return value.OneOf({"white", "red", "orange", "yellow", "green", "blue", "purple", "brown"});
}

void ReplaceKeys(const Value& value, const Index& index, Repeated<std::string>& keys) {
  keys.Clear();
  for (const Value& item : value.Items()) {
    if (std::string key = index.Resolve(item); !key.empty()) keys.Add(std::move(key));
  }
}

// A number alone is its intensity.
void ReadLamp(const Value& value, bool flame, v1::Kind& kind) {
  kind.clear_lamp();
  if (value.IsNone()) return;
  v1::Lamp& lamp = *kind.mutable_lamp();
  lamp.set_flame(flame);
  lamp.set_intensity(flame ? kUsualFlame : 1);
  if (!value.IsMap()) {
    if (!value.IsEmpty()) lamp.set_intensity(value.Number(kIntensity));
    return;
  }
  Fields fields(value);
  if (const auto v = fields["intensity"]) lamp.set_intensity(v->Number(kIntensity));
  if (const auto v = fields["colour"]) lamp.set_colour(ReadPaint(*v));
  if (!flame) return;
  if (const auto v = fields["burns"]) lamp.set_burns_ms(v->Milliseconds(kSpan));
  if (const auto v = fields["lit"]) lamp.set_starts_lit(v->Switch());
}

void ReadSignal(Fields& fields, const Value& medium, const Index& media, v1::Signal& signal) {
  signal.set_medium(media.Resolve(medium));
  signal.set_intensity(1);
  if (const auto v = fields["intensity"]) signal.set_intensity(v->Number(kIntensity));
  if (const auto v = fields["what"]) signal.set_what(v->Name());
  if (const auto v = fields["colour"]) signal.set_colour(ReadPaint(*v));
}

void ReadUseSignal(const Value& value, const Definitions& all, v1::Use& use) {
  Fields fields(value);
  v1::Signal& signal = *use.mutable_signal();
  const auto medium = fields.Require("medium");
  if (medium) ReadSignal(fields, *medium, all.media, signal);
  if (const auto v = fields["lasts"]) signal.set_lasts_ms(v->Milliseconds(kSpan));
  if (const auto v = fields["words"]) signal.set_words(v->Name());
  if (const auto v = fields["speaks"]) use.set_speaks(v->Switch());
  const auto from = fields["from"];
  if (from) {
    const std::string word = from->OneOf({"itself", "here", "everywhere", "target"});
    if (word == "here") use.set_where(v1::Use::WHERE_HERE);
    if (word == "everywhere") use.set_where(v1::Use::WHERE_EVERYWHERE);
    if (word == "target") use.set_where(v1::Use::WHERE_TARGET);
  }
  if (const auto v = fields["in"]) {
    if (from)
      v->Report("a signal is sent `in` a Place or comes `from` somewhere, not both", "Remove one.");
    use.set_where(v1::Use::WHERE_PLACE);
    use.set_place(all.places.Resolve(*v));
  }
  const bool located =
      use.where() == v1::Use::WHERE_UNSPECIFIED || use.where() == v1::Use::WHERE_TARGET;
  if (signal.lasts_ms() > 0 && (located || use.speaks() || !signal.words().empty())) {
    value.Report("a signal that lasts comes from all around, and has no words",
                 "Add `from: here`, or to make a thing give it off, use an influence.");
  }
}

void ReadUse(const Value& value, const Definitions& all, v1::Kind& kind) {
  kind.clear_use();
  if (value.IsNone()) return;
  v1::Use& use = *kind.mutable_use();
  Fields fields(value);
  const auto emit = fields["emit"];
  const auto influence = fields["influence"];
  if (emit) ReadUseSignal(*emit, all, use);
  if (influence) use.set_influence(all.influences.Resolve(*influence));
  if (const auto v = fields["lasts"]) use.set_influence_ms(v->Milliseconds(kSpan));
  if (!emit && !influence) value.Report("this use does nothing", "Add `emit` or `influence`.");
}

}  // namespace

void ReadQualities(Fields& fields, Repeated<v1::Property>& properties) {
  constexpr auto kQualities =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"colour", kColourAttribute},
                                                                    {"smell", kSmell},
                                                                    {"sound", kSound},
                                                                    {"taste", kTaste},
                                                                    {"feel", kTouch}});
  for (const auto& [key, property] : kQualities) {
    if (const auto v = fields[key]) SetText(property, *v, properties);
  }
}

void MergeGains(const Value& value, const Index& media, Repeated<v1::Gain>& gains) {
  if (value.IsNone()) return gains.Clear();
  KeyedList by_medium(gains, &v1::Gain::medium);
  for (const Value& entry : value.Entries()) {
    if (!media.Check(entry.key(), entry)) continue;
    v1::Gain& gain = by_medium.FindOrAdd(entry.key());
    gain.set_medium(entry.key());
    gain.set_as(entry.key());
    gain.set_gain(1);
    if (entry.IsMap()) {
      Fields fields(entry);
      if (const auto v = fields["as"]) gain.set_as(media.Resolve(*v));
      if (const auto v = fields["gain"]) gain.set_gain(v->Number(kFactor));
    } else if (media.all().contains(entry.node().text)) {
      gain.set_as(entry.node().text);
    } else if (!entry.IsEmpty()) {
      gain.set_gain(entry.IsNone() ? 0 : entry.Number(kFactor));
    }
  }
}

void ReadPerceptionOfKind(Fields& fields, const Definitions& all, v1::Kind& kind) {
  ReadQualities(fields, *kind.mutable_properties());
  if (const auto v = fields["appearance"]) kind.set_appearance(v->Text());
  if (const auto v = fields["relative_size"]) kind.set_relative_size(v->Number(kFactor));
  if (const auto v = fields["visibility"]) kind.set_visibility(v->Number(kFactor));
  if (const auto v = fields["mistaken_for"])
    ReplaceKeys(*v, all.kinds, *kind.mutable_mistaken_for());
  if (const auto v = fields["stranger"]) kind.set_stranger(v->Switch());
  if (const auto v = fields["concentration"]) kind.set_concentration(v->Number(kFactor));
  if (const auto v = fields["glow"]) ReadLamp(*v, false, kind);
  if (const auto v = fields["flame"]) ReadLamp(*v, true, kind);
  if (const auto v = fields["wearable"]) kind.set_wearable(v->Switch());
  if (const auto v = fields["confers"]) ReplaceKeys(*v, all.influences, *kind.mutable_confers());
  if (const auto v = fields["lens"]) MergeGains(*v, all.media, *kind.mutable_lens());
  if (const auto v = fields["relays"]) MergeGains(*v, all.media, *kind.mutable_relays());
  if (const auto v = fields["use"]) ReadUse(*v, all, kind);
  if (const auto passes = fields["passes"]) {
    Fields states(*passes);
    if (const auto v = states["open"]) MergeGains(*v, all.media, *kind.mutable_passes_open());
    if (const auto v = states["closed"]) MergeGains(*v, all.media, *kind.mutable_passes_closed());
  }
}

void ReadPerceptionOfPlace(Fields& fields, const Definitions& all, v1::Place& place) {
  if (const auto v = fields["dark"]) place.set_dark(v->Switch());
  if (const auto v = fields["outdoors"]) place.set_outdoors(v->Switch());
  if (const auto v = fields["soundproof"]) place.set_soundproof(v->Switch());
  const auto ambient = fields["ambient"];
  for (const Value& item : ambient ? ambient->Items() : std::vector<Value>()) {
    Fields signal(item);
    if (const auto v = signal.Require("medium"))
      ReadSignal(signal, *v, all.media, *place.add_ambient());
  }
}

void SetUsualPerception(v1::World& world) {
  v1::Settings& settings = *world.mutable_settings();
  settings.set_perception_floor(0.001);
  settings.set_attention(0.1);
  settings.set_day_ms(Millis(std::chrono::hours(2)).count());
  settings.set_daylight(100);
  settings.set_twilight(1);
  settings.set_moonlight(0.1);
  settings.set_indoor_light(1);
  settings.set_exit_gain(0.05);
  settings.set_door_gain(0.005);
  settings.set_relay_floor(0.1);

  v1::Confusion& colours = *world.add_confusions();
  colours.set_property(std::string(kColourAttribute));
  for (const std::string_view paint : kPaints) colours.add_values(std::string(paint));
  colours.add_values("grey");
  colours.add_values("black");
}

void ReadPerceptionSettings(Fields& fields, v1::Settings& settings) {
  constexpr Range kFloor{Dimension::kNumber, 1e-12, 1};
  if (const auto v = fields["perception_floor"]) settings.set_perception_floor(v->Number(kFloor));
  if (const auto v = fields["attention"]) settings.set_attention(v->Number(kIntensity));
  if (const auto v = fields["day"]) settings.set_day_ms(v->Milliseconds(kDayLength));
  if (const auto v = fields["daylight"]) settings.set_daylight(v->Number(kIntensity));
  if (const auto v = fields["twilight"]) settings.set_twilight(v->Number(kIntensity));
  if (const auto v = fields["moonlight"]) settings.set_moonlight(v->Number(kIntensity));
  if (const auto v = fields["indoor_light"]) settings.set_indoor_light(v->Number(kIntensity));
  if (const auto v = fields["exit_gain"]) settings.set_exit_gain(v->Number(kFactor));
  if (const auto v = fields["door_gain"]) settings.set_door_gain(v->Number(kFactor));
  if (const auto v = fields["relay_floor"]) settings.set_relay_floor(v->Number(kIntensity));
}

void ReadActionMinima(const Value& value, const Definitions& all, v1::World& world) {
  const Choices& verbs =
      all.scripts.VerbsThat([](const Verb& verb) { return !verb.narration.empty(); });
  for (const Value& entry : value.Entries()) {
    if (!verbs.Contains(entry.key()) && !all.scripts.doubtful()) {
      entry.Report(fmt::format("{} is no verb that others can perceive", Quote(entry.key())),
                   verbs.Offer(entry.key()));
    }
    v1::ActionMinima& minima = *world.add_actions();
    minima.set_verb(entry.key());
    Fields fields(entry);
    if (const auto v = fields["subject"]) minima.set_subject(v->Number(kIntensity));
    if (const auto v = fields["action"]) minima.set_action(v->Number(kIntensity));
    if (const auto v = fields["object"]) minima.set_object(v->Number(kIntensity));
    if (const auto v = fields["target"]) minima.set_target(v->Number(kIntensity));
  }
}

void ReadConfusions(const Value& value, v1::World& world) {
  for (const Value& entry : value.Entries()) {
    if (IsInnateProperty(entry.key()) && entry.key() != kStateAttribute) {
      entry.Report(fmt::format("{} cannot be listed here", Quote(entry.key())),
                   "Name a property of your own. For kinds, use `mistaken_for`.");
    }
    // One list of words, or a list of such lists.
    const std::vector<Value> items = entry.Items();
    const bool nested = !items.empty() && items.front().IsList();
    for (const Value& group : nested ? items : std::vector<Value>{entry}) {
      v1::Confusion& confusion = *world.add_confusions();
      confusion.set_property(entry.key());
      for (std::string& word : group.Words()) confusion.add_values(std::move(word));
    }
  }
}

}  // namespace umwelt::content
