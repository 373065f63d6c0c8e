// From a player's own words to a tale, or to a question about one.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "actors/rules/core/world.h"

namespace umwelt {

// The Place that a player means by a name, or null.
using PlaceFinder = std::function<const v1::Place*(const std::string& name)>;

// Parses "Bob killed the baker here", "I did not attack the dog", "who killed the baker" or "news".
// Nothing if no word names a deed. Only a question that names somebody has a `deed`.
std::optional<v1::Information> ParseTypedDeed(const World& world, v1::Purpose purpose,
                                              std::span<const std::string> words,
                                              const PlaceFinder& find_place);

// Asks for any news of whoever the words describe. Nothing if the world has no topic for that.
std::optional<v1::Information> NewsAbout(const World& world, std::span<const std::string> words);

}  // namespace umwelt
