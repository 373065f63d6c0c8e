#include "actors/rules/dialog/emotion.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace umwelt {
namespace {

// For each emotion, and for its reverse.
constexpr std::array<std::array<std::string_view, 2>, kEmotionNames.size()> kTones = {
    {{"angrily", "mildly"},
     {"fearfully", "boldly"},
     {"tenderly", "coldly"},
     {"excitedly", "wearily"},
     {"happily", "glumly"},
     {"sadly", "lightly"}}};

constexpr double kFaintestTone = 0.25;
constexpr double kChosenTone = 0.8;

double ClampLevel(double level) { return std::isnan(level) ? 0 : std::clamp(level, -1.0, 1.0); }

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

std::string_view ToneOf(const Feeling& feeling) {
  const auto* most =
      std::ranges::max_element(feeling.levels, {}, [](double level) { return std::abs(level); });
  if (std::abs(*most) < kFaintestTone) return {};
  return kTones[most - feeling.levels.begin()][*most < 0 ? 1 : 0];
}

std::optional<Feeling> FeelingOfTone(std::string_view adverb) {
  for (size_t emotion = 0; emotion < kTones.size(); ++emotion) {
    if (std::ranges::count(kTones[emotion], adverb) == 0) continue;
    Feeling feeling;
    feeling.levels[emotion] = adverb == kTones[emotion][0] ? kChosenTone : -kChosenTone;
    return feeling;
  }
  return std::nullopt;
}

}  // namespace umwelt
