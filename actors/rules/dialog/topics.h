// What can be said: a world's topics, and the behaviours that can be ordered.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "actors/rules/core/random.h"
#include "actors/rules/core/value.h"
#include "actors/rules/core/world.h"

namespace umwelt {

// A statement that has been passed on this often is believed, and passed on no further.
inline constexpr uint32_t kMaxRetellings = 16;

// The replies to a command.
inline constexpr std::string_view kConsent = "yes";
inline constexpr std::string_view kRefusal = "no";

// The behaviours that can be ordered. Each has its sentence in `statement`.
std::span<const v1::Topic> Behaviours();

// A behaviour for a command, and otherwise a topic or a reply. Null if there is none.
const v1::Topic* FindTopic(const World& world, v1::Purpose purpose, std::string_view name);

v1::Information InformationOn(const v1::Topic& topic,
                              const std::optional<Value>& value = std::nullopt);
std::optional<Value> ValueOf(const v1::Information& information);
// Whether they have the same name and value.
bool Agree(const v1::Information& a, const v1::Information& b);

// Null unless the information names a Place.
const v1::Place* PlaceIn(const World& world, const v1::Information& information);

// Returns `truth` with a believable wrong value: a nearby Place, a shifted number, or another of
// the builder's words. Returns nullopt if there is none.
std::optional<v1::Information> Falsify(const World& world, const v1::Topic& topic,
                                       const v1::Information& truth, Random& random);

}  // namespace umwelt
