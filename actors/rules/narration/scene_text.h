// Describes a scene, or a part of it, in sentences.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "actors/rules/perception/scene.h"

namespace umwelt {

enum class Length { kShort, kLong };

// Drops empty lines, and truncates a very long list.
std::string JoinLines(std::vector<std::string> lines);

// "a few meters in front of you".
std::string DescribePosition(const Scene& scene, const Thing& thing, Time now);

// The Place's name and description, its exits, and a line for each group of things in it.
std::string DescribeScene(const Scene& scene, Time now, Length length);

// A line for each group of these things that is worth mentioning, saying where it is.
std::string DescribePresence(const Scene& scene, std::span<const ThingPtr> things, Time now,
                             Length length = Length::kShort);

std::string DescribeThing(const Scene& scene, const Thing& thing, Length length);
std::string DescribeBelongings(const Scene& scene);

}  // namespace umwelt
