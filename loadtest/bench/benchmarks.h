// Whole maps, with a player in every Place and durable commits.
#pragma once

#include <chrono>
#include <optional>

#include "loadtest/bench/bench.h"

namespace umwelt::load {

// One region of a generated map.
inline constexpr int kLeastPlaces = 16;
inline constexpr int kCreaturesPerPlace = 4;
inline constexpr int kMapSeconds = 60;

// A generated map's load, and what it is to hold.
inline constexpr std::chrono::seconds kGeneratedInterval(5);
inline constexpr double kGeneratedP99Ms = 250;
inline constexpr double kLeastHertz = 0.99;
inline constexpr double kPercentOnTime = 99;

struct MapSearch {
  int first = 4000;
  int most = 16'000;
};

void BenchCircle(const BenchOptions& options, Sheet& sheet);
// Of the Circle world, unless it is given the size of a map to generate.
void BenchCluster(const BenchOptions& options, std::optional<int> places, Sheet& sheet);
void BenchGenerated(const BenchOptions& options, int places, Sheet& sheet);
void BenchLargest(const BenchOptions& options, MapSearch search, Sheet& sheet);
void BenchSoak(const BenchOptions& options, int places, Sheet& sheet);

}  // namespace umwelt::load
