// How a bot and the things around it are moving, according to the bot's own stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "actors/platform/clock.h"
#include "actors/rules/core/geometry.h"
#include "loadtest/scenarios/field/wall_map.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {

// A steady motion. Its times are by the server's clock.
struct Track {
  // Where it is at `start_ms`.
  Vec spot;
  // In metres a second.
  Vec velocity;
  int64_t start_ms = 0;
  int64_t end_ms = std::numeric_limits<int64_t>::max();

  Vec At(int64_t time_ms) const;
  // Whether the two are one motion, whenever each was reported.
  bool Matches(const Track& other) const;
};

class MotionScene {
 public:
  // The server's answer to a steer.
  struct Echo {
    uint32_t number = 0;
    int64_t time_ms = 0;
  };

  // Takes an encoded v1::Percept, which arrived at `now`. Any ground in it goes to `walls`.
  std::optional<Echo> Apply(std::string_view percept, Instant now, WallMap& walls);

  bool has_view() const { return has_view_; }
  // The time of the latest percept.
  int64_t clock_ms() const { return clock_ms_; }
  const Track& own() const { return own_; }
  // When the bot first saw something move so, if it still does. Things are told apart by their
  // motion, because the handle of one that was not recognised is the observer's own.
  std::optional<Instant> SeenSince(const Track& track) const;
  size_t CountWithin(double metres, int64_t time_ms) const;

 private:
  struct Sighting {
    Track track;
    Instant since;
    // It is not only heard or smelt.
    bool seen = false;
  };

  void ApplyView(const v1::View& view, int64_t time_ms, Instant now);
  void ApplyMove(std::string_view move, int64_t time_ms, Instant now);
  void Store(const v1::Thing& thing, int64_t time_ms, Instant now);
  static void Update(Sighting& sighting, const Track& track, Instant now);

  Track own_;
  int64_t clock_ms_ = 0;
  bool has_view_ = false;
  // By handle: those that stand in the Place.
  std::unordered_map<uint64_t, Sighting> things_;
  WallMap::Legend legend_;
};

}  // namespace umwelt::load
