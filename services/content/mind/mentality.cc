#include "services/content/mind/mentality.h"

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/deeds.h"
#include "actors/rules/dialog/emotion.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/mind/topics.h"

namespace umwelt::content {
namespace {

using Prejudice = v1::Mentality::Prejudice;

constexpr NumberRange kPace{Dimension::kDuration, 0.001, 60};
constexpr NumberRange kLoudness{Dimension::kNumber, 1e-9, 1e9};
constexpr int kMaxRemembered = 256;

v1::Emotions EmotionsOf(const YamlValue& value) {
  v1::Emotions emotions;
  if (value.IsNone()) return emotions;
  FieldReader fields(value);
  ReadEmotions(fields, emotions);
  return emotions;
}

void MergeFeelings(const YamlValue& table, const DefinitionIndex& kinds,
                   Repeated<Prejudice>& list) {
  KeyedList prejudices(list, &Prejudice::kind);
  for (const YamlValue& entry : table.Entries()) {
    if (!kinds.Check(entry.key(), entry)) continue;
    prejudices.Erase(entry.key());
    Prejudice& prejudice = prejudices.FindOrAdd(entry.key());
    prejudice.set_kind(entry.key());
    if (entry.IsNone()) continue;
    v1::Stance& stance = *prejudice.mutable_stance();
    FieldReader fields(entry);
    ReadEmotions(fields, *stance.mutable_feeling());
    const auto attitude = fields.Get("attitude", "From -1 to 1.");
    stance.set_attitude(attitude ? attitude->Number(kLevel) : Liking(FromProto(stance.feeling())));
  }
}

void ReadVoice(const YamlValue& value, const DefinitionIndex& media, v1::Mentality::Voice& voice) {
  FieldReader fields(value);
  if (const auto v = fields.Get("medium", "By default sound.")) voice.set_medium(media.Resolve(*v));
  if (const auto v = fields.Get("loudness", "1 is normal."))
    voice.set_loudness(v->Number(kLoudness));
  if (const auto v = fields.Get("clarity", "From 0 to 1.")) voice.set_clarity(v->Number(kShare));
  if (const auto v = fields.Get("intensity", "How much emotion it shows, from 0 to 1."))
    voice.set_intensity(v->Number(kShare));
  if (const auto v = fields.Get("pace", "The time for each word."))
    voice.set_pace_ms(v->Milliseconds(kPace));
}

void MergeInformation(const YamlValue& map, const Definitions& all,
                      Repeated<v1::Information>& list) {
  KeyedList by_name(list, &v1::Information::name);
  for (const YamlValue& entry : map.Entries()) {
    by_name.Erase(entry.key());
    if (!entry.IsNone()) by_name.FindOrAdd(entry.key()) = ReadInformation(entry, all);
  }
}

void ReadKnownPlaces(const YamlValue& list, const DefinitionIndex& places,
                     v1::Mentality& mentality) {
  mentality.clear_knows();
  mentality.clear_knows_region();
  for (const YamlValue& item : list.Items()) {
    if (item.node().text == "region") {
      mentality.set_knows_region(true);
    } else if (!item.IsNone()) {
      mentality.add_knows(places.Resolve(item));
    }
  }
}

// The stance toward `other`. A new one starts as a copy of that toward its nearest ancestor.
v1::Stance& StanceToward(const v1::Kind& other, KeyedList<Prejudice>& prejudices) {
  const Prejudice* nearest = prejudices.Find(other.key());
  for (int i = 0; nearest == nullptr && i < other.lineage_size(); ++i)
    nearest = prejudices.Find(other.lineage(i));
  Prejudice& row = prejudices.FindOrAdd(other.key());
  if (nearest != nullptr) row = *nearest;
  row.set_kind(other.key());
  return *row.mutable_stance();
}

// A kind, and the prejudices of each creature that is that kind or a subkind of it.
struct Family {
  const v1::Kind* kind = nullptr;
  std::vector<KeyedList<Prejudice>*> members;
};

void ReadRelationship(const YamlValue& item, const Definitions& all,
                      std::map<std::string, Family>& families) {
  FieldReader fields(item);
  const auto between = fields.Require("between", "Two kinds.");
  const auto intimacy = fields.Get("intimacy", "From 0 to 1.");
  const std::vector<YamlValue> attitudes =
      ItemsOf(fields.Get("attitude", "From -1 to 1, or one for each."));
  const std::vector<YamlValue> sides = ItemsOf(between);
  if (!between) return;
  if (sides.size() != 2 || attitudes.size() > 2) {
    return item.Report("a relationship has two sides",
                       "Write `between: [baker, cat]`, and one `attitude` or a list of two.");
  }
  const std::array keys = {all.kinds.Resolve(sides[0]), all.kinds.Resolve(sides[1])};
  for (size_t side = 0; side < 2; ++side) {
    const v1::Kind* other = families[keys[1 - side]].kind;
    if (other == nullptr) continue;
    for (KeyedList<Prejudice>* prejudices : families[keys[side]].members) {
      v1::Stance& stance = StanceToward(*other, *prejudices);
      if (intimacy) stance.set_intimacy(intimacy->Number(kShare));
      if (!attitudes.empty())
        stance.set_attitude(attitudes[side % attitudes.size()].Number(kLevel));
    }
  }
}

}  // namespace

void ReadEmotions(FieldReader& fields, v1::Emotions& emotions) {
  Feeling feeling = FromProto(emotions);
  for (size_t i = 0; i < kEmotionNames.size(); ++i) {
    if (const auto v = fields.Get(kEmotionNames[i], "From -1 to 1."))
      feeling.levels[i] = v->Number(kLevel);
  }
  emotions = ToProto(feeling);
}

v1::Mentality DefaultMentality() {
  v1::Mentality mentality;
  mentality.set_remembers(10);
  mentality.set_deceit(0.5);
  v1::Mentality::Voice& voice = *mentality.mutable_voice();
  voice.set_medium(std::string(kSound));
  voice.set_loudness(1);
  voice.set_clarity(1);
  voice.set_intensity(0.3);
  voice.set_pace_ms(250);
  return mentality;
}

void ReadMentality(FieldReader& fields, const Definitions& all, v1::Mentality& mentality) {
  using M = v1::Mentality;
  if (const auto v = fields.Get("mood", "What it drifts back to."))
    *mentality.mutable_mood() = EmotionsOf(*v);
  if (const auto v = fields.Get("feelings", "By kind, what it begins by feeling."))
    MergeFeelings(*v, all.kinds, *mentality.mutable_prejudices());
  if (const auto v = fields.Get("remembers", "How many relationships it keeps."))
    mentality.set_remembers(v->Count(0, kMaxRemembered));
  if (const auto v = fields.Get("voice", "How it speaks."))
    ReadVoice(*v, all.media, *mentality.mutable_voice());
  if (const auto v = fields.Get("confusion", "How it misunderstands.")) {
    const std::string model = v->OneOf({"emotion", "probability", "predefined"});
    mentality.set_model(model == "probability"  ? M::MODEL_PROBABILITY
                        : model == "predefined" ? M::MODEL_PREDEFINED
                                                : M::MODEL_UNSPECIFIED);
  }
  if (const auto v = fields.Get("deceit", "How readily it lies, from 0 to 1."))
    mentality.set_deceit(v->Number(kShare));
  if (const auto v = fields.Get("courage", "How much of its outrage is anger, and not fear."))
    mentality.set_courage(v->Number(kShare));
  if (const auto v = fields.Get("suspicion", "How readily it guesses who did a deed, from 0 to 1."))
    mentality.set_suspicion(v->Number(kShare));
  if (const auto v = fields.Get("feigns", "What it shows, whatever it feels.")) {
    *mentality.mutable_feigns() = EmotionsOf(*v);
    if (v->IsNone()) mentality.clear_feigns();
  }
  if (const auto v = fields.Get("lies", "By information, what it says instead of the truth."))
    MergeInformation(*v, all, *mentality.mutable_lies());
  if (const auto v = fields.Get("believes", "By information, what it has always known.")) {
    MergeInformation(*v, all, *mentality.mutable_believes());
    if (const v1::Information* deed = FindIf(mentality.believes(), IsDeed)) {
      v->Report(
          fmt::format("{} is a deed, which is only ever seen or heard of", Quote(deed->name())),
          "For an old story, use information with `type: word`.");
    }
  }
  if (const auto v = fields.Get("knows", "Places whose exits it knows, or `region`."))
    ReadKnownPlaces(*v, all.places, mentality);
  if (const auto v = fields.Get("range", "What it never leaves.")) {
    const std::string range = v->OneOf({"place", "region", "world"});
    mentality.set_range(range == "place"    ? M::RANGE_PLACE
                        : range == "region" ? M::RANGE_REGION
                                            : M::RANGE_UNSPECIFIED);
  }
  if (const auto v = fields.Get("opens_doors", "It opens a door that is in its way."))
    mentality.set_opens_doors(v->Bool());
}

void ReadRelationships(std::span<const YamlValue> lists, const Definitions& all, v1::World& world) {
  if (lists.empty()) return;
  std::deque<KeyedList<Prejudice>> prejudices;
  std::map<std::string, Family> families;
  for (v1::Kind& kind : *world.mutable_kinds()) {
    families[kind.key()].kind = &kind;
    if (!kind.creature()) continue;
    auto& own =
        prejudices.emplace_back(*kind.mutable_mentality()->mutable_prejudices(), &Prejudice::kind);
    families[kind.key()].members.push_back(&own);
    for (const std::string& ancestor : kind.lineage()) families[ancestor].members.push_back(&own);
  }
  for (const YamlValue& list : lists) {
    for (const YamlValue& item : list.Items()) ReadRelationship(item, all, families);
  }
}

}  // namespace umwelt::content
