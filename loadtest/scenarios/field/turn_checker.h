// Compares where each bot is told that it is with what the others are told of it. It judges only a
// sample of pairs, and only those where the default senses leave no doubt.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <string_view>
#include <utility>
#include <vector>

#include "loadtest/bots/recorder.h"
#include "loadtest/scenarios/field/motion_scene.h"
#include "loadtest/scenarios/field/wall_map.h"

namespace umwelt::load {

class TurnChecker {
 public:
  // A turn that a neighbour has not seen after `timeout` is lost.
  TurnChecker(int bots, const v1::Point& extent, std::chrono::nanoseconds timeout,
              Recorder& recorder);

  // The bot is about to steer. Returns the number for that steer.
  uint32_t Steer(int bot, Instant due, Instant now);
  // Takes an encoded v1::Percept.
  void Perceive(int bot, std::string_view percept, Instant now);
  // Counts the turns that have been seen or lost. How often it is called changes no latency.
  void Sweep(Instant now);

  const MotionScene& scene(int bot) const { return bots_[bot].scene; }
  const WallMap& walls() const { return walls_; }
  // The server's time of the latest echo.
  int64_t clock_ms() const { return clock_ms_; }
  // The steers that have no echo yet.
  int waiting() const { return waiting_; }

  bool AllArrived() const { return waiting_ == 0 && turns_.empty(); }
  // Counts what has not arrived as lost.
  void CountLosses(Instant now);

 private:
  struct Walker {
    MotionScene scene;
    uint32_t last_number = 0;
    // When each steer that has no echo was due. The last is that of `last_number`.
    std::deque<Instant> unechoed;
    // As of the latest echo.
    Vec steered_velocity;
    // How many of `turns_` it has yet to see.
    int unseen = 0;
  };
  // A turn that a neighbour must see.
  struct Turn {
    int mover = 0;
    int observer = 0;
    Track track;
    Instant due;
    Instant deadline;
  };

  void OnEcho(int bot, MotionScene::Echo echo, Instant now);
  void ExpectTurn(Turn turn, const std::vector<int>& neighbours, int64_t time_ms);
  void CheckWalls(int observer, const std::vector<int>& neighbours, int64_t time_ms);
  // The bots within the near range, beginning at a different one each time.
  std::vector<int> NeighboursOf(int bot, int64_t time_ms);
  // Whether the bot's stream is neither well behind a turn nor well past it. If it is, as under
  // overload, where the bot was and what it saw at that time are not known.
  bool IsInStep(int bot, Instant due, int64_t time_ms) const;
  // True if it has been counted.
  bool Settle(const Turn& turn, Instant now);
  Vec SpotOf(int bot, int64_t time_ms) const { return scene(bot).own().At(time_ms); }

  const std::chrono::nanoseconds timeout_;
  Recorder& recorder_;
  WallMap walls_;
  std::vector<Walker> bots_;
  std::vector<Turn> turns_;
  int waiting_ = 0;
  int64_t clock_ms_ = 0;
  // The bots from west to east, with their x as of `sorted_ms_`.
  std::vector<std::pair<double, int>> by_x_;
  int64_t sorted_ms_ = 0;
  uint64_t searches_ = 0;
};

}  // namespace umwelt::load
