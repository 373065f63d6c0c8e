#include "services/content/definitions/perception_keys.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/definitions/scripts.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kSpan{Dimension::kDuration, 0.001, 3650.0 * 86400};
constexpr double kDefaultFlame = 3;

void SetText(std::string_view name, const YamlValue& value, Repeated<v1::Property>& properties) {
  const auto old = std::ranges::find(properties, name, &v1::Property::name);
  if (old != properties.end()) properties.erase(old);
  if (value.IsNone()) return;
  v1::Property& property = *properties.Add();
  property.set_name(std::string(name));
  property.set_text(value.Name());
}

std::string ReadPaint(const YamlValue& value) {
  return value.OneOf({"white", "red", "orange", "yellow", "green", "blue", "purple", "brown"});
}

void ReplaceKeys(const YamlValue& value, const DefinitionIndex& index,
                 Repeated<std::string>& keys) {
  keys.Clear();
  for (const YamlValue& item : value.Items()) {
    if (std::string key = index.Resolve(item); !key.empty()) keys.Add(std::move(key));
  }
}

void AddReveals(const YamlValue& value, Repeated<std::string>& names) {
  if (value.IsNone()) return names.Clear();
  for (std::string& name : value.Words()) {
    if (IsInnateProperty(name)) {
      value.Report(fmt::format("{} is built in, and cannot be revealed", Quote(name)),
                   "Name a property of your own, or use `shows`.");
    } else if (CheckKey(name, value) && std::ranges::count(names, name) == 0) {
      names.Add(std::move(name));
    }
  }
}

// A number alone is the lamp's intensity.
void ReadLamp(const YamlValue& value, bool flame, v1::Kind& kind) {
  kind.clear_lamp();
  if (value.IsNone()) return;
  v1::Lamp& lamp = *kind.mutable_lamp();
  lamp.set_flame(flame);
  lamp.set_intensity(flame ? kDefaultFlame : 1);
  if (!value.IsMap()) {
    if (!value.IsEmpty()) lamp.set_intensity(value.Number(kIntensity));
    return;
  }
  FieldReader fields(value);
  if (const auto v = fields.Get("intensity", "How bright it is."))
    lamp.set_intensity(v->Number(kIntensity));
  if (const auto v = fields.Get("colour", "Of its light.")) lamp.set_colour(ReadPaint(*v));
  if (const auto v = fields.Get("range", "It lights nothing beyond this distance."))
    lamp.set_range(v->Number(kReachRange));
  if (!flame) return;
  if (const auto v = fields.Get("burns", "How long it can burn."))
    lamp.set_burns_ms(v->Milliseconds(kSpan));
  if (const auto v = fields.Get("lit", "It starts lit.")) lamp.set_starts_lit(v->Bool());
}

void ReadSignal(FieldReader& fields, const DefinitionIndex& media, v1::Signal& signal) {
  const auto medium = fields.Require("medium", "What it travels in, such as sound or light.");
  if (!medium) return;
  signal.set_medium(media.Resolve(*medium));
  signal.set_intensity(1);
  if (const auto v = fields.Get("intensity", "1 is normal."))
    signal.set_intensity(v->Number(kIntensity));
  if (const auto v = fields.Get("what", "Completes \"You hear ...\".")) signal.set_what(v->Name());
  if (const auto v = fields.Get("colour", "Of a light.")) signal.set_colour(ReadPaint(*v));
}

void ReadUseSignal(const YamlValue& value, const Definitions& all, v1::Use& use) {
  FieldReader fields(value);
  v1::Signal& signal = *use.mutable_signal();
  ReadSignal(fields, all.media, signal);
  if (const auto v = fields.Get("lasts", "How long it goes on."))
    signal.set_lasts_ms(v->Milliseconds(kSpan));
  if (const auto v = fields.Get("words", "Makes it speech.")) signal.set_words(v->Name());
  if (const auto v = fields.Get("speaks", "The user gives the words.")) use.set_speaks(v->Bool());
  const auto from = fields.Get("from", "Where it seems to come from.");
  if (from) {
    const std::string word = from->OneOf({"itself", "here", "everywhere", "target"});
    if (word == "here") use.set_where(v1::Use::WHERE_HERE);
    if (word == "everywhere") use.set_where(v1::Use::WHERE_EVERYWHERE);
    if (word == "target") use.set_where(v1::Use::WHERE_TARGET);
  }
  if (const auto v = fields.Get("in", "Another Place to send it to.")) {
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

void ReadUse(const YamlValue& value, const Definitions& all, v1::Kind& kind) {
  kind.clear_use();
  if (value.IsNone()) return;
  v1::Use& use = *kind.mutable_use();
  FieldReader fields(value);
  const auto emit = fields.Get("emit", "A stimulus that it gives off.");
  const auto influence = fields.Get("influence", "What it lays on its target.");
  if (emit) ReadUseSignal(*emit, all, use);
  if (influence) use.set_influence(all.influences.Resolve(*influence));
  if (const auto v = fields.Get("lasts", "How long the influence lasts."))
    use.set_influence_ms(v->Milliseconds(kSpan));
  if (!emit && !influence) value.Report("this use does nothing", "Add `emit` or `influence`.");
}

}  // namespace

void ReadQualities(FieldReader& fields, Repeated<v1::Property>& properties) {
  if (const auto v = fields.Get("colour", "How it looks in white light."))
    SetText(kColourAttribute, *v, properties);
  if (const auto v = fields.Get("smell", "What it smells of.")) SetText(kSmell, *v, properties);
  if (const auto v = fields.Get("sound", "The sound that it keeps making."))
    SetText(kSound, *v, properties);
  if (const auto v = fields.Get("taste", "What it tastes of.")) SetText(kTaste, *v, properties);
  if (const auto v = fields.Get("feel", "What it feels like.")) SetText(kTouch, *v, properties);
}

void MergeGains(const YamlValue& value, const DefinitionIndex& media, Repeated<v1::Gain>& gains) {
  if (value.IsNone()) return gains.Clear();
  KeyedList by_medium(gains, &v1::Gain::medium);
  for (const YamlValue& entry : value.Entries()) {
    if (!media.Check(entry.key(), entry)) continue;
    v1::Gain& gain = by_medium.FindOrAdd(entry.key());
    gain.set_medium(entry.key());
    gain.set_as(entry.key());
    gain.set_gain(1);
    if (entry.IsMap()) {
      FieldReader fields(entry);
      if (const auto v = fields.Get("as", "The medium that comes out."))
        gain.set_as(media.Resolve(*v));
      if (const auto v = fields.Get("gain", "A factor on the intensity."))
        gain.set_gain(v->Number(kFactor));
    } else if (media.all().contains(entry.node().text)) {
      gain.set_as(entry.node().text);
    } else if (!entry.IsEmpty()) {
      gain.set_gain(entry.IsNone() ? 0 : entry.Number(kFactor));
    }
  }
}

void ReadPerceptionOfKind(FieldReader& fields, const Definitions& all, v1::Kind& kind) {
  ReadQualities(fields, *kind.mutable_properties());
  if (const auto v = fields.Get("appearance", "A key for graphical clients."))
    kind.set_appearance(v->Text());
  if (const auto v = fields.Get("relative_size", "In percent of what a human expects of the kind."))
    kind.set_relative_size(v->Number(kFactor));
  if (const auto v = fields.Get("visibility", "A factor on how well it is seen."))
    kind.set_visibility(v->Number(kFactor));
  if (const auto v = fields.Get("mistaken_for", "Kinds that it can be taken for."))
    ReplaceKeys(*v, all.kinds, *kind.mutable_mistaken_for());
  if (const auto v =
          fields.Get("reveals", "Properties that whoever makes out its kind reads exactly."))
    AddReveals(*v, *kind.mutable_reveals());
  if (const auto v = fields.Get("stranger", "Its name is not known until it is told."))
    kind.set_stranger(v->Bool());
  if (const auto v = fields.Get("concentration", "How much it gains by focusing a sense."))
    kind.set_concentration(v->Number(kFactor));
  if (const auto v = fields.Get("scene_limit", "How many creatures, and things, it attends to."))
    kind.set_scene_limit(v->Count(1, static_cast<int>(kMaxSceneLimit)));
  if (const auto v = fields.Get("footsteps", "A factor on the noise of its steps."))
    kind.set_footsteps(v->IsNone() ? 0 : v->Number(kFactor));
  if (const auto v = fields.Get("glow", "A light that is always on.")) ReadLamp(*v, false, kind);
  if (const auto v = fields.Get("flame", "A light to light and put out.")) ReadLamp(*v, true, kind);
  if (const auto v = fields.Get("wearable", "It can be worn.")) kind.set_wearable(v->Bool());
  if (const auto v = fields.Get("confers", "Influences on whoever wears it."))
    ReplaceKeys(*v, all.influences, *kind.mutable_confers());
  if (const auto v = fields.Get("lens", "What it does to each medium for whoever wears it."))
    MergeGains(*v, all.media, *kind.mutable_lens());
  if (const auto v = fields.Get("relays", "What it passes on to the other parts of its channel."))
    MergeGains(*v, all.media, *kind.mutable_relays());
  if (const auto v = fields.Get("use", "What `use` does with it.")) ReadUse(*v, all, kind);
  if (const auto passes = fields.Get("passes", "How much of each medium its wall lets through.")) {
    FieldReader states(*passes);
    if (const auto v = states.Get("open", "While it is open."))
      MergeGains(*v, all.media, *kind.mutable_passes_open());
    if (const auto v = states.Get("closed", "While it is shut."))
      MergeGains(*v, all.media, *kind.mutable_passes_closed());
  }
}

void ReadPerceptionOfPlace(FieldReader& fields, const Definitions& all, v1::Place& place) {
  if (const auto v = fields.Get("dark", "It has no light of its own.")) place.set_dark(v->Bool());
  if (const auto v = fields.Get("outdoors", "It is lit by the sky.")) place.set_outdoors(v->Bool());
  if (const auto v = fields.Get("soundproof", "Its exits pass on no sound."))
    place.set_soundproof(v->Bool());
  for (const YamlValue& item : ItemsOf(fields.Get("ambient", "Stimuli that are all around."))) {
    FieldReader signal(item);
    ReadSignal(signal, all.media, *place.add_ambient());
  }
}

void AddColourConfusion(v1::World& world) {
  v1::Confusion& colours = *world.add_confusions();
  colours.set_property(std::string(kColourAttribute));
  for (const std::string_view paint : kPaints) colours.add_values(std::string(paint));
  colours.add_values("grey");
  colours.add_values("black");
}

void ReadActionMinima(const YamlValue& value, const Definitions& all, v1::World& world) {
  const Choices& verbs =
      all.scripts.VerbsThat([](const Verb& verb) { return !verb.narration.empty(); });
  for (const YamlValue& entry : value.Entries()) {
    if (!verbs.Contains(entry.key()) && !all.scripts.has_errors()) {
      entry.Report(fmt::format("{} is no verb that others can perceive", Quote(entry.key())),
                   verbs.Suggest(entry.key()));
    }
    v1::ActionMinima& minima = *world.add_actions();
    minima.set_verb(entry.key());
    FieldReader fields(entry);
    if (const auto v = fields.Get("subject", "To make out who does it."))
      minima.set_subject(v->Number(kIntensity));
    if (const auto v = fields.Get("action", "To make out what is done."))
      minima.set_action(v->Number(kIntensity));
    if (const auto v = fields.Get("object", "To make out what it is done to."))
      minima.set_object(v->Number(kIntensity));
    if (const auto v = fields.Get("target", "To make out its target."))
      minima.set_target(v->Number(kIntensity));
  }
}

void ReadConfusions(const YamlValue& value, v1::World& world) {
  for (const YamlValue& entry : value.Entries()) {
    if (IsInnateProperty(entry.key()) && entry.key() != kStateAttribute) {
      entry.Report(fmt::format("{} cannot be listed here", Quote(entry.key())),
                   "Name a property of your own. For kinds, use `mistaken_for`.");
    }
    // One list of words, or a list of such lists.
    const std::vector<YamlValue> items = entry.Items();
    const bool nested = !items.empty() && items.front().IsList();
    for (const YamlValue& group : nested ? items : std::vector<YamlValue>{entry}) {
      v1::Confusion& confusion = *world.add_confusions();
      confusion.set_property(entry.key());
      for (std::string& word : group.Words()) confusion.add_values(std::move(word));
    }
  }
}

}  // namespace umwelt::content
