#include "actors/rules/dialog/emotion.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace umwelt {
namespace {

// For each emotion, and for its reverse.
using EmotionWords = std::array<std::array<std::string_view, 2>, kEmotionNames.size()>;
constexpr EmotionWords kTones = {{{"angrily", "mildly"},
                                  {"fearfully", "boldly"},
                                  {"tenderly", "coldly"},
                                  {"excitedly", "wearily"},
                                  {"happily", "glumly"},
                                  {"sadly", "lightly"}}};
constexpr EmotionWords kFeelingNouns = {{{"anger", "mildness"},
                                         {"fear", "boldness"},
                                         {"tenderness", "coldness"},
                                         {"excitement", "weariness"},
                                         {"joy", "gloom"},
                                         {"sorrow", "ease"}}};
constexpr std::string_view kCalm = "calm";

constexpr double kFaintestTone = 0.25;
constexpr double kChosenTone = 0.8;

double ClampLevel(double level) { return std::isnan(level) ? 0 : std::clamp(level, -1.0, 1.0); }

std::string_view WordFor(const Feeling& feeling, const EmotionWords& words) {
  const auto* most =
      std::ranges::max_element(feeling.levels, {}, [](double level) { return std::abs(level); });
  if (std::abs(*most) < kFaintestTone) return {};
  return words[most - feeling.levels.begin()][*most < 0 ? 1 : 0];
}

std::optional<Feeling> FeelingFor(std::string_view word, const EmotionWords& words) {
  for (size_t emotion = 0; emotion < words.size(); ++emotion) {
    if (std::ranges::count(words[emotion], word) == 0) continue;
    Feeling feeling;
    feeling.levels[emotion] = word == words[emotion][0] ? kChosenTone : -kChosenTone;
    return feeling;
  }
  return std::nullopt;
}

}  // namespace

Feeling FromProto(const v1::Emotions& emotions) {
  return Sum({{emotions.angry(), emotions.scared(), emotions.tender(), emotions.excited(),
               emotions.happy(), emotions.sad()}},
             {});
}

v1::Emotions ToProto(const Feeling& feeling) {
  using enum Emotion;
  v1::Emotions emotions;
  emotions.set_angry(feeling[kAngry]);
  emotions.set_scared(feeling[kScared]);
  emotions.set_tender(feeling[kTender]);
  emotions.set_excited(feeling[kExcited]);
  emotions.set_happy(feeling[kHappy]);
  emotions.set_sad(feeling[kSad]);
  return emotions;
}

std::optional<Emotion> FindEmotion(std::string_view name) {
  const auto* found = std::ranges::find(kEmotionNames, name);
  if (found == kEmotionNames.end()) return std::nullopt;
  return static_cast<Emotion>(found - kEmotionNames.begin());
}

double Dot(const Feeling& a, const Feeling& b) {
  return std::inner_product(a.levels.begin(), a.levels.end(), b.levels.begin(), 0.0);
}

Feeling Sum(const Feeling& a, const Feeling& b) {
  Feeling sum;
  std::ranges::transform(a.levels, b.levels, sum.levels.begin(),
                         [](double x, double y) { return ClampLevel(x + y); });
  return sum;
}

Feeling Blend(const Feeling& from, const Feeling& to, double share) {
  Feeling blend;
  std::ranges::transform(from.levels, to.levels, blend.levels.begin(),
                         [&](double x, double y) { return std::lerp(x, y, share); });
  return blend;
}

double Liking(const Feeling& feeling) {
  using enum Emotion;
  return ClampLevel(feeling[kTender] - feeling[kAngry] +
                    ((feeling[kHappy] - feeling[kScared]) / 2));
}

double Arousal(const Feeling& feeling) {
  using enum Emotion;
  return std::max({0.0, feeling[kAngry], feeling[kScared], feeling[kExcited]});
}

std::string_view ToneOf(const Feeling& feeling) { return WordFor(feeling, kTones); }

std::optional<Feeling> FeelingOfTone(std::string_view adverb) { return FeelingFor(adverb, kTones); }

std::string_view NounOf(const Feeling& feeling) {
  const std::string_view noun = WordFor(feeling, kFeelingNouns);
  return noun.empty() ? kCalm : noun;
}

std::optional<Feeling> FeelingOfNoun(std::string_view noun) {
  return noun == kCalm ? Feeling() : FeelingFor(noun, kFeelingNouns);
}

}  // namespace umwelt
