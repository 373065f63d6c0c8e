#include "services/content/mind/mentality.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <vector>

#include "actors/rules/dialog/emotion.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/mind/topics.h"

namespace umwelt::content {
namespace {

using Prejudice = v1::Mentality::Prejudice;

constexpr Range kHalfLife{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr Range kPace{Dimension::kDuration, 0.001, 60};
constexpr Range kLoudness{Dimension::kNumber, 1e-9, 1e9};
constexpr int kMostRemembered = 256;

v1::Emotions EmotionsOf(const Value& value) {
  v1::Emotions emotions;
  if (value.IsNone()) return emotions;
  Fields fields(value);
  ReadEmotions(fields, emotions);
  return emotions;
}

void MergeFeelings(const Value& table, const Index& kinds, Repeated<Prejudice>& list) {
  KeyedList prejudices(list, &Prejudice::kind);
  for (const Value& entry : table.Entries()) {
    if (!kinds.Check(entry.key(), entry)) continue;
    prejudices.Erase(entry.key());
    Prejudice& prejudice = prejudices.FindOrAdd(entry.key());
    prejudice.set_kind(entry.key());
    if (entry.IsNone()) continue;
    v1::Stance& stance = *prejudice.mutable_stance();
    Fields fields(entry);
    ReadEmotions(fields, *stance.mutable_feeling());
    const auto attitude = fields["attitude"];
    stance.set_attitude(attitude ? attitude->Number(kLevel) : Liking(FromProto(stance.feeling())));
  }
}

void ReadVoice(const Value& value, const Index& media, v1::Mentality::Voice& voice) {
  Fields fields(value);
  if (const auto v = fields["medium"]) voice.set_medium(media.Resolve(*v));
  if (const auto v = fields["loudness"]) voice.set_loudness(v->Number(kLoudness));
  if (const auto v = fields["clarity"]) voice.set_clarity(v->Number(kShare));
  if (const auto v = fields["intensity"]) voice.set_intensity(v->Number(kShare));
  if (const auto v = fields["pace"]) voice.set_pace_ms(v->Milliseconds(kPace));
}

void MergeInformation(const Value& map, const Definitions& all, Repeated<v1::Information>& list) {
  KeyedList by_name(list, &v1::Information::name);
  for (const Value& entry : map.Entries()) {
    by_name.Erase(entry.key());
    if (!entry.IsNone()) by_name.FindOrAdd(entry.key()) = ReadInformation(entry, all);
  }
}

void ReadKnownPlaces(const Value& list, const Index& places, v1::Mentality& mentality) {
  mentality.clear_knows();
  mentality.clear_knows_region();
  for (const Value& item : list.Items()) {
    if (item.node().text == "region") {
      mentality.set_knows_region(true);
    } else if (!item.IsNone()) {
      mentality.add_knows(places.Resolve(item));
    }
  }
}

// Its own row for that kind, begun from the one that it has for the nearest ancestor.
v1::Stance& StanceToward(const v1::Kind& other, KeyedList<Prejudice>& prejudices) {
  const Prejudice* nearest = prejudices.Find(other.key());
  for (int i = 0; nearest == nullptr && i < other.lineage_size(); ++i)
    nearest = prejudices.Find(other.lineage(i));
  Prejudice& row = prejudices.FindOrAdd(other.key());
  if (nearest != nullptr) row = *nearest;
  row.set_kind(other.key());
  return *row.mutable_stance();
}

// A kind, and the prejudices of each creature that is it or descends from it.
struct Family {
  const v1::Kind* kind = nullptr;
  std::vector<KeyedList<Prejudice>*> members;
};

void ReadRelationship(const Value& item, const Definitions& all,
                      std::map<std::string, Family>& families) {
  Fields fields(item);
  const auto between = fields.Require("between");
  const auto intimacy = fields["intimacy"];
  const auto attitude = fields["attitude"];
  const std::vector<Value> sides = between ? between->Items() : std::vector<Value>();
  const std::vector<Value> attitudes = attitude ? attitude->Items() : std::vector<Value>();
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

void ReadEmotions(Fields& fields, v1::Emotions& emotions) {
  Feeling feeling = FromProto(emotions);
  for (size_t i = 0; i < kEmotionNames.size(); ++i) {
    if (const auto v = fields[kEmotionNames[i]]) feeling.levels[i] = v->Number(kLevel);
  }
  emotions = ToProto(feeling);
}

v1::Mentality UsualMentality() {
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

void ReadMentality(Fields& fields, const Definitions& all, v1::Mentality& mentality) {
  using M = v1::Mentality;
  if (const auto v = fields["mood"]) *mentality.mutable_mood() = EmotionsOf(*v);
  if (const auto v = fields["feelings"])
    MergeFeelings(*v, all.kinds, *mentality.mutable_prejudices());
  if (const auto v = fields["remembers"]) mentality.set_remembers(v->Count(0, kMostRemembered));
  if (const auto v = fields["voice"]) ReadVoice(*v, all.media, *mentality.mutable_voice());
  if (const auto v = fields["confusion"]) {
    const std::string model = v->OneOf({"emotion", "probability", "predefined"});
    mentality.set_model(model == "probability"  ? M::MODEL_PROBABILITY
                        : model == "predefined" ? M::MODEL_PREDEFINED
                                                : M::MODEL_UNSPECIFIED);
  }
  if (const auto v = fields["deceit"]) mentality.set_deceit(v->Number(kShare));
  if (const auto v = fields["feigns"]) {
    *mentality.mutable_feigns() = EmotionsOf(*v);
    if (v->IsNone()) mentality.clear_feigns();
  }
  if (const auto v = fields["lies"]) MergeInformation(*v, all, *mentality.mutable_lies());
  if (const auto v = fields["believes"]) MergeInformation(*v, all, *mentality.mutable_believes());
  if (const auto v = fields["knows"]) ReadKnownPlaces(*v, all.places, mentality);
  if (const auto v = fields["range"]) {
    const std::string range = v->OneOf({"place", "region", "world"});
    mentality.set_range(range == "place"    ? M::RANGE_PLACE
                        : range == "region" ? M::RANGE_REGION
                                            : M::RANGE_UNSPECIFIED);
  }
  if (const auto v = fields["opens_doors"]) mentality.set_opens_doors(v->Switch());
}

void ReadRelationships(std::span<const Value> lists, const Definitions& all, v1::World& world) {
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
  for (const Value& list : lists) {
    for (const Value& item : list.Items()) ReadRelationship(item, all, families);
  }
}

v1::MindSettings UsualMindSettings() {
  constexpr int64_t kMinuteMs = 60'000;
  v1::MindSettings settings;
  settings.set_drift_ms(30 * kMinuteMs);
  settings.set_mood_ms(2 * kMinuteMs);
  settings.set_recovery_ms(5 * kMinuteMs);
  settings.set_wear(0.5);
  settings.set_contagion(0.5);
  settings.set_flat(0.2);
  return settings;
}

void ReadMindSettings(const Value& value, v1::MindSettings& settings) {
  Fields fields(value);
  if (const auto v = fields["fondness_first"]) settings.set_fondness_first(v->Switch());
  if (const auto v = fields["filters_per_cycle"]) settings.set_filters_per_cycle(v->Count(1, 6));
  if (const auto v = fields["drift"]) settings.set_drift_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields["calming"]) settings.set_mood_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields["recovery"]) settings.set_recovery_ms(v->Milliseconds(kHalfLife));
  if (const auto v = fields["wear"]) settings.set_wear(v->Number(kShare));
  if (const auto v = fields["contagion"]) settings.set_contagion(v->Number(kShare));
  if (const auto v = fields["flat"]) settings.set_flat(v->Number(kShare));
}

}  // namespace umwelt::content
