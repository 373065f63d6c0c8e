#include "loadtest/scenarios/field/turn_checker.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "actors/rules/core/random.h"

namespace umwelt::load {
namespace {

// Sight's near range, in which a character is read exactly, and is among the first to be updated.
constexpr double kNearRangeMetres = 10;
// A second's walk. What holds with this margin has held, and will hold, for that long.
constexpr double kMarginMetres = 1.5;
constexpr double kWatchedMetres = kNearRangeMetres - (2 * kMarginMetres);
// A scene holds 200 creatures, and all those in the near range are received equally well.
constexpr size_t kMostCompetitors = 150;
// A smaller change, as when a wall deflects the walker, is no turn.
constexpr double kTurnMetresPerSecond = 0.6;
constexpr Millis kMostSkew(500);
// These bound the bots' own work, however dense the field and however slow the server.
constexpr int kObserversPerTurn = 3;
constexpr int kMostUnseenTurns = 4;
constexpr size_t kMostNeighbours = 32;
constexpr int64_t kSortIntervalMs = 500;

}  // namespace

TurnChecker::TurnChecker(int bots, const v1::Point& extent, std::chrono::nanoseconds timeout,
                         Recorder& recorder)
    : timeout_(timeout), recorder_(recorder), walls_(extent), bots_(bots) {}

uint32_t TurnChecker::Steer(int bot, Instant due, Instant now) {
  recorder_.Sent(due, now);
  recorder_.Expect(1);
  ++waiting_;
  bots_[bot].unechoed.push_back(due);
  return ++bots_[bot].last_number;
}

void TurnChecker::Perceive(int bot, std::string_view percept, Instant now) {
  if (const auto echo = bots_[bot].scene.Apply(percept, now, walls_)) OnEcho(bot, *echo, now);
}

// Pairs are chosen only now, because the echo tells where and when the turn took effect.
void TurnChecker::OnEcho(int bot, MotionScene::Echo echo, Instant now) {
  Walker& walker = bots_[bot];
  if (echo.number > walker.last_number)
    return recorder_.AddError(fmt::format("bot {} got an echo of a steer that it never sent", bot));
  // An echo also answers the earlier steers, which its own replaced.
  std::optional<Instant> due;
  for (; walker.unechoed.size() > walker.last_number - echo.number; walker.unechoed.pop_front()) {
    due = walker.unechoed.front();
    recorder_.Answered(*due, now);
    --waiting_;
  }
  if (!due) return;
  clock_ms_ = std::max(clock_ms_, echo.time_ms);
  std::vector<int> neighbours = NeighboursOf(bot, echo.time_ms);
  std::erase_if(neighbours, [&](int other) { return !IsInStep(other, *due, echo.time_ms); });
  CheckWalls(bot, neighbours, echo.time_ms);
  const Track& track = walker.scene.own();
  const Vec before = std::exchange(walker.steered_velocity, track.velocity);
  if (Distance(track.velocity, before) < kTurnMetresPerSecond ||
      Distance(track.velocity, Vec()) < kTurnMetresPerSecond) {
    return;
  }
  ExpectTurn({.mover = bot, .track = track, .due = *due, .deadline = now + timeout_}, neighbours,
             echo.time_ms);
}

void TurnChecker::ExpectTurn(Turn turn, const std::vector<int>& neighbours, int64_t time_ms) {
  const Vec here = turn.track.At(time_ms);
  int observers = 0;
  for (const int neighbour : neighbours) {
    const Vec there = SpotOf(neighbour, time_ms);
    if (bots_[neighbour].unseen == kMostUnseenTurns || Distance(here, there) > kWatchedMetres ||
        !walls_.PlainlyInSight(here, there, kMarginMetres)) {
      continue;
    }
    if (scene(neighbour).CountWithin(kNearRangeMetres + kMarginMetres, time_ms) > kMostCompetitors)
      return;
    turn.observer = neighbour;
    turns_.push_back(turn);
    ++bots_[neighbour].unseen;
    recorder_.Expect(1);
    if (++observers == kObserversPerTurn) return;
  }
}

void TurnChecker::CheckWalls(int observer, const std::vector<int>& neighbours, int64_t time_ms) {
  const Vec here = SpotOf(observer, time_ms);
  const auto hidden = std::ranges::find_if(neighbours, [&](int neighbour) {
    return walls_.PlainlyWalledOff(here, SpotOf(neighbour, time_ms), kMarginMetres);
  });
  if (hidden == neighbours.end()) return;
  recorder_.report().set_walled_pairs(recorder_.report().walled_pairs() + 1);
  if (!scene(observer).SeenSince(scene(*hidden).own())) return;
  const Vec there = SpotOf(*hidden, time_ms);
  recorder_.AddError(
      fmt::format("bot {} at {:.1f}, {:.1f} saw bot {} at {:.1f}, {:.1f} through a wall", observer,
                  here.x, here.y, *hidden, there.x, there.y));
}

std::vector<int> TurnChecker::NeighboursOf(int bot, int64_t time_ms) {
  if (by_x_.empty() || clock_ms_ >= sorted_ms_ + kSortIntervalMs) {
    sorted_ms_ = clock_ms_;
    by_x_.clear();
    for (int each = 0; each < std::ssize(bots_); ++each)
      by_x_.emplace_back(SpotOf(each, sorted_ms_).x, each);
    std::ranges::sort(by_x_);
  }
  const Vec here = SpotOf(bot, time_ms);
  const auto first = std::ranges::lower_bound(by_x_, std::pair(here.x - kNearRangeMetres, 0));
  const auto count =
      std::ranges::lower_bound(by_x_, std::pair(here.x + kNearRangeMetres, 0)) - first;
  const auto start = static_cast<int64_t>(Mix(++searches_) % by_x_.size());
  std::vector<int> neighbours;
  for (int64_t i = 0; i < count && neighbours.size() < kMostNeighbours; ++i) {
    const int other = first[(start + i) % count].second;
    if (other != bot && Distance(here, SpotOf(other, time_ms)) < kNearRangeMetres)
      neighbours.push_back(other);
  }
  return neighbours;
}

bool TurnChecker::IsInStep(int bot, Instant due, int64_t time_ms) const {
  const Walker& walker = bots_[bot];
  return (walker.unechoed.empty() || walker.unechoed.front() + kMostSkew >= due) &&
         walker.scene.clock_ms() <= time_ms + kMostSkew.count();
}

void TurnChecker::Sweep(Instant now) {
  std::erase_if(turns_, [&](const Turn& turn) { return Settle(turn, now); });
}

// The latest motion wins, so a turn that a later one has overtaken is late, and not lost.
bool TurnChecker::Settle(const Turn& turn, Instant now) {
  std::optional<Instant> seen = scene(turn.observer).SeenSince(turn.track);
  if (!seen) seen = scene(turn.observer).SeenSince(scene(turn.mover).own());
  if (seen) {
    recorder_.Delivered(turn.due, std::max(*seen, turn.due));
  } else if (now >= turn.deadline) {
    recorder_.AddLoss(1,
                      fmt::format("bot {} did not see bot {} turn at {:.1f}, {:.1f}", turn.observer,
                                  turn.mover, turn.track.spot.x, turn.track.spot.y));
  } else {
    return false;
  }
  --bots_[turn.observer].unseen;
  return true;
}

void TurnChecker::CountLosses(Instant now) {
  Sweep(Instant::max());
  for (const Walker& walker : bots_) {
    for (const Instant due : walker.unechoed) recorder_.Unanswered(due, now);
  }
  if (waiting_ > 0) recorder_.AddLoss(waiting_, fmt::format("{} steers had no echo", waiting_));
}

}  // namespace umwelt::load
