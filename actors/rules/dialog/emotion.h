// Emotion vectors, and the words for them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

enum class Emotion { kAngry, kScared, kTender, kExcited, kHappy, kSad };

inline constexpr std::array<std::string_view, 6> kEmotionNames = {"angry",   "scared", "tender",
                                                                  "excited", "happy",  "sad"};

// Each level is from -1 to 1.
struct Feeling {
  std::array<double, kEmotionNames.size()> levels{};

  double& operator[](Emotion emotion) { return levels[static_cast<size_t>(emotion)]; }
  double operator[](Emotion emotion) const { return levels[static_cast<size_t>(emotion)]; }
  bool operator==(const Feeling&) const = default;
};

// Clamps each level. NaN becomes zero.
Feeling FromProto(const v1::Emotions& emotions);
v1::Emotions ToProto(const Feeling& feeling);

std::optional<Emotion> FindEmotion(std::string_view name);

double Dot(const Feeling& a, const Feeling& b);
// Clamps each level.
Feeling Sum(const Feeling& a, const Feeling& b);
// `share` of the way from one to the other.
Feeling Blend(const Feeling& from, const Feeling& to, double share);

// The attitude that goes with a feeling, from -1 to 1.
double Liking(const Feeling& feeling);
// The strongest of anger, fear and excitement, from 0 to 1.
double Arousal(const Feeling& feeling);

// The adverb for the emotion that shows most: "angrily", or "coldly" for the reverse of tenderness.
// Empty if none is strong enough.
std::string_view ToneOf(const Feeling& feeling);
std::optional<Feeling> FeelingOfTone(std::string_view adverb);

// The same as a noun: "anger", "coldness", or "calm" if no emotion is strong enough.
std::string_view NounOf(const Feeling& feeling);
std::optional<Feeling> FeelingOfNoun(std::string_view noun);

}  // namespace umwelt
