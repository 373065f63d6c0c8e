// The benchmarks of load. Each throws if it cannot finish.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "loadtest/bench/results.h"
#include "loadtest/bots/schedule.h"

namespace umwelt::load {

struct BenchOptions {
  // The binary to measure. Empty for the one that was built with this program.
  std::string umwelt;
  // More flags for `umwelt serve`.
  std::vector<std::string> serve_flags;
  // Overrides a benchmark's own length.
  std::optional<int> seconds;
  int warm_up_seconds = 5;

  Schedule MakeSchedule(std::chrono::nanoseconds interval, int usual_seconds) const {
    return {interval, warm_up_seconds, seconds.value_or(usual_seconds)};
  }
};

inline constexpr int kCrowdFlushMs = 100;
// One region of a generated map.
inline constexpr int kLeastPlaces = 16;
// In metres, as `umwelt generate` has them.
inline constexpr int kLeastFieldSide = 16;
inline constexpr int kMaxFieldSide = 2048;
inline constexpr int kCreaturesPerPlace = 4;
inline constexpr int kMapSeconds = 60;

// A generated map's load, and its goals.
inline constexpr std::chrono::seconds kGeneratedInterval(5);
inline constexpr double kGeneratedP99Ms = 250;
inline constexpr double kLeastHertz = 0.99;
inline constexpr double kPercentOnTime = 99;

struct CrowdSize {
  int room_size = 0;
  int rooms = 0;
};

// One square Place.
struct FieldSize {
  // In metres, and in cells.
  int side = 0;
  int creatures = 0;
  // It has no ground, and so no walls.
  bool plain = false;
};

// Two sizes whose costs are compared.
struct SizePair {
  int few = 0;
  int many = 0;
};

struct MapSearch {
  int first = 4000;
  int most = 16'000;
};

struct OverloadOptions {
  int places = 2000;
  // In commands a second. Without it, the load rises step by step until the node cannot keep up.
  std::optional<int> holds;
};

// `servers` are among "umwelt", "varied" (Umwelt with listeners that differ), "bare" and "nats".
void BenchCrowd(const BenchOptions& options, CrowdSize size, const std::set<std::string>& servers,
                BenchResults& results);
void BenchCircle(const BenchOptions& options, BenchResults& results);
// Of the Circle world, unless it is given the size of a map to generate.
void BenchCluster(const BenchOptions& options, std::optional<int> places, BenchResults& results);
void BenchGenerated(const BenchOptions& options, int places, BenchResults& results);
void BenchLargest(const BenchOptions& options, MapSearch search, BenchResults& results);
void BenchSoak(const BenchOptions& options, int places, BenchResults& results);
// One world for each count of creatures.
void BenchNoPlayers(const BenchOptions& options, const std::vector<int>& populations,
                    BenchResults& results);
void BenchOverload(const BenchOptions& options, const OverloadOptions& overload,
                   BenchResults& results);
void BenchWanderers(const BenchOptions& options, SizePair counts, BenchResults& results);
void BenchStanding(const BenchOptions& options, SizePair players, BenchResults& results);
void BenchGround(const BenchOptions& options, FieldSize field, BenchResults& results);
void BenchField(const BenchOptions& options, int players, BenchResults& results);
// `parts` are among "messages", "channel", "instances" and "ranks".
void BenchParts(const BenchOptions& options, const std::set<std::string>& parts,
                BenchResults& results);

}  // namespace umwelt::load
