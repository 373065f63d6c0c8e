// Describes a scene, or a part of it, in sentences.
#pragma once

#include <span>
#include <string>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// Where the observer is, and how far it can reach.
struct Standpoint {
  const Scene& scene;
  Time now;
  double reach;
};

// The Place's name and description, its exits, and a line for each group of things in it.
std::string DescribeScene(const Standpoint& from);

// A line for each group of these, saying where they are.
std::string DescribePresence(const Standpoint& from, std::span<const ThingPtr> things);

std::string DescribeThing(const Scene& scene, const Thing& thing);
std::string DescribeWay(const Way& way);
std::string DescribeBelongings(const Scene& scene);

}  // namespace umwelt
