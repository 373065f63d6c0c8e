// The media and attributes that the rules know by name. A world may have any others.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace umwelt {

inline constexpr std::string_view kLight = "light";
inline constexpr std::string_view kSound = "sound";
inline constexpr std::string_view kSmell = "smell";
inline constexpr std::string_view kTaste = "taste";
inline constexpr std::string_view kTouch = "touch";
inline constexpr std::string_view kFeelingMedium = "feeling";

// The media in which a thing has a shape, and can be watched doing something.
inline constexpr std::array<std::string_view, 4> kVisualMedia = {kLight, "infrared", "ultraviolet",
                                                                 "invisible"};

inline bool IsVisual(std::string_view medium) {
  return std::ranges::count(kVisualMedia, medium) > 0;
}

inline constexpr std::string_view kKindAttribute = "kind";
inline constexpr std::string_view kIdentityAttribute = "identity";
inline constexpr std::string_view kNameAttribute = "name";
inline constexpr std::string_view kStateAttribute = "state";
inline constexpr std::string_view kFlameAttribute = "flame";
inline constexpr std::string_view kSizeAttribute = "size";
inline constexpr std::string_view kColourAttribute = "colour";
inline constexpr std::string_view kAmountAttribute = "amount";
inline constexpr std::string_view kPostureAttribute = "posture";
// Set by builders, and narrated as an adjective.
inline constexpr std::string_view kLooksAttribute = "looks";

inline constexpr std::array<std::string_view, 9> kInnateAttributes = {
    kKindAttribute, kIdentityAttribute, kNameAttribute,   kStateAttribute,  kFlameAttribute,
    kSizeAttribute, kColourAttribute,   kAmountAttribute, kPostureAttribute};

}  // namespace umwelt
