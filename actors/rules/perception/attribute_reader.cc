#include "actors/rules/perception/attribute_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/core/find.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/revealed.h"

namespace umwelt {
namespace {

// At this many powers of ten below a reception of 1, no word is made out.
constexpr double kSpeechLostDecades = 1.5;
constexpr double kErrorPerDecade = 0.3;
constexpr double kMaxError = 0.9;

// Things done with the hands look alike from afar.
constexpr std::array<std::string_view, 8> kGestures = {"take",   "drop",  "eat", "wear",
                                                       "remove", "touch", "use", "threaten"};

// Rounded as a builder would write it, so that its digits do not tell that it is a guess.
double Estimate(double truth, double clarity, Random& random) {
  const double scale = truth == 0 ? 1 : std::abs(truth);
  const double error = std::clamp(-kErrorPerDecade * std::log10(clarity), 0.0, kMaxError);
  const double guess = truth + (scale * error * random.Between(-1, 1));
  double step = std::pow(10, std::floor(std::log10(scale)) - 1);
  if (truth == std::round(truth)) step = std::max(step, 1.0);
  return step >= 1 ? std::round(guess / step) * step
                   : std::round(guess / step) / std::round(1 / step);
}

bool IsInnate(std::string_view attribute) {
  return std::ranges::count(kInnateAttributes, attribute) > 0;
}

void ReadRevealed(const v1::Party& party, Thing& thing) {
  for (const v1::Attribute& attribute : party.attributes()) {
    const v1::Property& property = attribute.property();
    if (!IsRevealed(attribute) || property.name() == kHandledAttribute) continue;
    if (property.name() != kRoughCountAttribute) {
      thing.attributes.insert_or_assign(property.name(), ValueOf(property));
    } else if (thing.count == 0) {
      thing.count = static_cast<uint64_t>(property.number());
      thing.estimated = thing.count >= kEstimatedFrom;
    }
  }
}

// What a thing that is mistaken for that kind reveals, or else the lack of it would tell.
void AssumeRevealed(const v1::Kind& kind, Thing& thing) {
  if (kind.stacks()) thing.count = std::max<uint64_t>(1, thing.count);
  for (const v1::Property& property : kind.properties()) {
    if (!property.has_data() && std::ranges::count(kind.reveals(), property.name()) > 0)
      thing.attributes.emplace(property.name(), ValueOf(property));
  }
}

bool IsNonSpeech(const v1::Action& action) {
  return action.verb() == "emote" || action.verb() == "gesture" || action.verb() == "occur";
}

}  // namespace

double Intelligibility(double reception) {
  if (Reaches(reception, 1)) return 1;
  return std::max(0.0, 1 + (std::log10(reception) / kSpeechLostDecades));
}

std::optional<Value> AttributeReader::Read(const v1::Attribute& attribute,
                                           const Evidence& evidence) const {
  const v1::Property& truth = attribute.property();
  const double clarity = evidence.reception * attribute.intensity();
  if (Reaches(clarity, 1)) return ValueOf(truth);
  Random random = RandomFor(evidence.stimulus, truth.name());
  if (truth.has_number()) return Estimate(truth.number(), clarity, random);
  if (Reaches(clarity, kFarBelow) || !random.Chance(kChanceOfError)) return std::nullopt;
  return Mistake(truth, random);
}

std::optional<Value> AttributeReader::Mistake(const v1::Property& truth, Random& random) const {
  std::vector<std::string> others;
  if (truth.name() == kKindAttribute) {
    if (const v1::Kind* kind = world_.FindKind(truth.text())) {
      others.assign(kind->mistaken_for().begin(), kind->mistaken_for().end());
    }
  }
  for (const v1::Confusion& confusion : world_.content().confusions()) {
    if (confusion.property() != truth.name()) continue;
    if (std::ranges::count(confusion.values(), truth.text()) == 0) continue;
    others.insert(others.end(), confusion.values().begin(), confusion.values().end());
  }
  std::erase(others, truth.text());
  if (others.empty()) return std::nullopt;
  return others[random.Below(others.size())];
}

void AttributeReader::Read(std::span<const Evidence> evidence, Thing& thing) const {
  struct Clearest {
    double clarity = 0;
    const v1::Attribute* attribute = nullptr;
    const Evidence* evidence = nullptr;
  };
  std::map<std::string_view, Clearest> clearest;
  for (const Evidence& each : evidence) {
    for (const v1::Attribute& attribute : each.party->attributes()) {
      if (IsRevealed(attribute)) continue;
      Clearest& best = clearest[attribute.property().name()];
      const double clarity = each.reception * attribute.intensity();
      if (clarity > best.clarity) best = {clarity, &attribute, &each};
    }
  }
  for (const auto& [name, best] : clearest) {
    std::optional<Value> value = Read(*best.attribute, *best.evidence);
    if (!value) continue;
    if (name == kKindAttribute) {
      if (thing.kind == nullptr) thing.kind = world_.FindKind(std::get<std::string>(*value));
    } else if (name == kIdentityAttribute) {
      thing.identity = EntityId{std::stoull(std::get<std::string>(*value))};
    } else if (name == kNameAttribute) {
      thing.name = std::get<std::string>(*value);
    } else {
      thing.attributes.emplace(name, std::move(*value));
    }
  }
  if (const auto kind = clearest.find(kKindAttribute);
      kind != clearest.end() && thing.kind != nullptr) {
    Reaches(kind->second.clarity, 1) ? ReadRevealed(*kind->second.evidence->party, thing)
                                     : AssumeRevealed(*thing.kind, thing);
  }
  if (const std::string_view known = NameOf(thing.identity); !known.empty()) thing.name = known;
}

Impression AttributeReader::ImpressionOf(const v1::Medium& medium, const Evidence& evidence) const {
  std::vector<std::string> qualities;
  for (const v1::Attribute& attribute : evidence.party->attributes()) {
    const v1::Property& property = attribute.property();
    // What is seen of a thing is reported in its attributes instead.
    const bool reported =
        IsVisual(medium.key()) ? property.name() == medium.key() : !IsInnate(property.name());
    if (!reported || !property.has_text() || IsRevealed(attribute)) continue;
    if (auto value = Read(attribute, evidence)) qualities.push_back(std::get<std::string>(*value));
  }
  return {&medium, StrengthOf(evidence.reception), ListOf(qualities)};
}

Impression AttributeReader::ImpressionOf(const EncodedStimulus& stimulus, double reception) const {
  const v1::Stimulus decoded = stimulus.Decode();
  return ImpressionOf(*stimulus.medium, {&decoded.source(), reception, stimulus.id});
}

double WordsThreshold(const v1::Action& action) { return IsNonSpeech(action) ? 0.1 : 1; }

std::string AttributeReader::ReadWords(const v1::Action& action, double reception,
                                       uint64_t stimulus, double distinct) const {
  if (IsNonSpeech(action)) return Reaches(reception, WordsThreshold(action)) ? action.words() : "";
  return Garble(action.words(), distinct * Intelligibility(reception), stimulus);
}

std::string AttributeReader::Garble(std::string_view words, double kept, uint64_t stimulus) const {
  if (words.empty() || kept >= 1) return std::string(words);
  Random random = RandomFor(stimulus, "words");
  std::string heard;
  bool any = false;
  bool in_gap = false;
  for (const std::string& word : SplitWords(words)) {
    const bool lost = !random.Chance(kept);
    // One gap stands for any number of words, so it does not tell how many there were.
    if (!lost || !in_gap) heard += (heard.empty() ? "" : " ") + (lost ? "..." : word);
    in_gap = lost;
    any |= !lost;
  }
  return any ? heard : "";
}

v1::Speech AttributeReader::ReadSpeech(const v1::Action& action, std::string_view heard) const {
  const v1::Dialog& dialog = action.dialog();
  v1::Speech speech;
  speech.set_purpose(dialog.purpose());
  speech.set_tone(std::string(ToneOf(FromProto(dialog.emotion()))));
  speech.set_exclaimed(dialog.intensity() > kExclamation);
  speech.set_cut_short(dialog.cut_short());
  if (heard == action.words() && TellsItsTopic(dialog)) {
    speech.set_topic(dialog.information().name());
    speech.set_value(SpokenValue(world_, dialog.information()));
  }
  return speech;
}

std::string AttributeReader::ReadVerb(const v1::Action& action, double reception,
                                      uint64_t stimulus) const {
  if (Reaches(reception, action.minimum())) return action.verb();
  if (Reaches(reception, action.minimum() * kFarBelow) || !action.has_object()) return "";
  Random random = RandomFor(stimulus, "verb");
  const std::string_view guess = kGestures[random.Below(kGestures.size())];
  return random.Chance(kChanceOfError) && guess != action.verb() ? std::string(guess) : "";
}

std::string_view AttributeReader::NameOf(EntityId identity) const {
  const auto* known =
      FindBy(disposition_.acquaintances(), Raw(identity), &v1::Acquaintance::identity);
  return known != nullptr ? known->name() : std::string_view();
}

}  // namespace umwelt
