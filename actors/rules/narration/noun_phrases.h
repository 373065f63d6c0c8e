// What an observer calls the things that it perceives.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/perception/scene.h"

namespace umwelt {

std::string PluralOf(const v1::Kind& kind);

// "huge" for 200 percent. Empty for about the usual size.
std::string_view SizeWord(double percent);

// In the order that English has them: "huge", "shaggy", "grey".
std::vector<std::string> AdjectivesOf(const Thing& thing);

// "a crusty loaf", "Medor", "five coins", or `unknown` if nothing was made out.
std::string Indefinite(const Thing& thing, std::string_view unknown = "something");

// "the crusty loaf", or for a stack "the heap of coins".
std::string Definite(const Thing& thing, std::string_view unknown = "something");

// The same as Indefinite, but for just one of a stack.
std::string OneOf(const Thing& thing, std::string_view unknown = "something");

// Things that an observer cannot tell apart.
struct Group {
  std::vector<ThingPtr> things;

  const Thing& sample() const { return *things.front(); }
  // How many things it is, counting all that its stacks seem to have.
  uint64_t count() const;
  // Whether the group takes "are".
  bool plural() const;
  // "three crusty loaves", "about 30 coins", "a heap of about 200 coins".
  std::string Phrase() const;
};

// In order of each group's first member.
std::vector<Group> GroupAlike(std::span<const ThingPtr> things);

// "three crusty loaves and an iron key".
std::string ListThings(std::span<const ThingPtr> things);

// "You smell bread from the baker; it is weak." With a scene, a source that is not made out is
// described by where it is.
std::string DescribeSensation(const Sensation& sensation, const Scene* scene = nullptr);

// "from the north", "from above", "through the portal".
std::string FromDirection(std::string_view direction);
// "north", "upward", "through the portal".
std::string TowardDirection(std::string_view direction);

}  // namespace umwelt
