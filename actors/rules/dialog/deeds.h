// Tales of who did what to whom: how they are worded, and how they go wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/core/random.h"
#include "actors/rules/core/world.h"

namespace umwelt {

// Among a deed's verbs, this stands for a blow of any kind that a death follows.
inline constexpr std::string_view kDeathVerb = "die";

inline bool IsDeed(const v1::Information& information) {
  return information.type() == v1::Information::TYPE_DEED;
}

// Whether the topic stands for every deed.
inline bool IsAllNews(const v1::Topic& topic) {
  return topic.type() == v1::Information::TYPE_DEED && topic.did().empty();
}

// The deed that an event is, or null. `victim` is null if its kind is not known.
const v1::Topic* FindDeed(const World& world, std::string_view verb, std::string_view words,
                          const v1::Kind* victim);

// Whether its name or its kind says who it is.
bool IsParticular(const World& world, const v1::Likeness& figure);

// Whether two descriptions seem to be of one and the same.
bool AreAlike(const World& world, const v1::Likeness& a, const v1::Likeness& b);

// "Ann", "the miller", "a tall traveller in a red cloak", "somebody".
std::string PhraseOf(const World& world, const v1::Likeness& figure);

// "gave an apple to Ann".
std::string PredicateOf(const v1::Topic& topic, std::string_view object, std::string_view victim);

// Its text is the whole clause, in the third person.
v1::Information TaleOf(const World& world, const v1::Topic& topic, v1::Deed deed);

// The same clause as it is spoken, with "I" and "you", and how long ago it was.
std::string SpokenTale(const World& world, const v1::Information& tale, Millis age);

// A believable wrong version: the parties swapped, the doer's name lost, a nearby Place, or a worse
// deed. Nothing for a denial.
std::optional<v1::Information> GarbleTale(const World& world, const v1::Information& tale,
                                          Random& random);

// The tale with another doer. Nothing for a denial, or if that would be the victim.
std::optional<v1::Information> ShiftBlame(const World& world, const v1::Information& tale,
                                          const v1::Likeness& scapegoat);

}  // namespace umwelt
