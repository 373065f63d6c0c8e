#include "actors/rules/perception/reception.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "actors/rules/language/text.h"
#include "actors/rules/perception/stimuli.h"

namespace umwelt {
namespace {

// No word survives this many powers of ten below a reception of 1.
constexpr double kSpeechLostDecades = 1.5;

bool IsExact(const v1::Attribute& attribute, double reception) {
  return Reaches(reception * attribute.intensity(), 1);
}

void Note(const World& world, const v1::Property& property, Thing& thing) {
  if (property.name() == kKindAttribute) {
    thing.kind = world.FindKind(property.text());
  } else if (property.name() == kIdentityAttribute) {
    thing.identity = EntityId{std::stoull(property.text())};
  } else if (property.name() == kNameAttribute) {
    thing.name = property.text();
  } else {
    thing.attributes[property.name()] = ValueOf(property);
  }
}

}  // namespace

double Falloff(const v1::Medium& medium, double metres) {
  if (medium.contact() || metres <= medium.near()) return 1;
  return std::pow(medium.near() / metres, medium.falloff());
}

v1::Strength StrengthOf(double intensity) {
  if (intensity == 1) return v1::STRENGTH_MEDIUM;
  if (!Reaches(intensity, 0.001)) return v1::STRENGTH_EXCEPTIONALLY_WEAK;
  if (!Reaches(1000, intensity)) return v1::STRENGTH_EXCEPTIONALLY_STRONG;
  return static_cast<v1::Strength>(v1::STRENGTH_MEDIUM + std::lround(std::log10(intensity)));
}

std::string_view StrengthWord(v1::Strength strength) {
  constexpr std::array<std::string_view, v1::Strength_ARRAYSIZE> kWords = {
      "",       "exceptionally weak", "very weak",           "weak", "low", "medium", "high",
      "strong", "very strong",        "exceptionally strong"};
  return kWords.at(strength);
}

bool IsClear(const v1::Party& party, double reception) {
  return std::ranges::all_of(party.attributes(), [&](const v1::Attribute& attribute) {
    return IsExact(attribute, reception);
  });
}

void Read(const World& world, const v1::Party& party, double reception, Thing& thing) {
  for (const v1::Attribute& attribute : party.attributes()) {
    if (IsExact(attribute, reception)) Note(world, attribute.property(), thing);
  }
}

std::string Garble(std::string_view words, double reception, Random random) {
  if (Reaches(reception, 1)) return std::string(words);
  const double kept = 1 + (std::log10(reception) / kSpeechLostDecades);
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

}  // namespace umwelt
