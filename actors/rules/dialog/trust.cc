#include "actors/rules/dialog/trust.h"

#include <algorithm>
#include <utility>

namespace umwelt {

Feeling AddNoise(const Feeling& shown, double clarity, Random& random) {
  Feeling noise;
  for (double& level : noise.levels) level = (1 - clarity) * random.Between(-1, 1);
  return Sum(shown, noise);
}

double Trust(const Feeling& heard, const Feeling& toward_speaker) {
  return (1 + std::clamp(Dot(heard, toward_speaker), -1.0, 1.0)) / 2;
}

Feeling CatchEmotion(const Feeling& own, const Feeling& heard, double share, bool intimidated) {
  using enum Emotion;
  Feeling catching = heard;
  if (intimidated && heard[kAngry] > 0) {
    catching[kScared] = std::max(heard[kScared], std::exchange(catching[kAngry], 0));
  }
  // A listener's emotion never moves past the speaker's, so two talkers cannot drive each other to
  // extremes.
  Feeling caught = own;
  for (size_t i = 0; i < caught.levels.size(); ++i) {
    const double shown = catching.levels[i];
    const double lacking = shown - own.levels[i];
    if (lacking * shown > 0) caught.levels[i] += share * std::min(1.0, shown / lacking) * lacking;
  }
  if (heard[kHappy] > 0 && own[kSad] > 0) caught[kSad] *= 1 - (share * heard[kHappy]);
  return caught;
}

double ChanceOfIgnoring(double intensity, double flat) {
  return intensity < flat ? 1 - (intensity / flat) : 0;
}

}  // namespace umwelt
