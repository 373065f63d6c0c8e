#include "loadtest/scenarios/trading/trader_pool.h"

#include <algorithm>
#include <utility>

namespace umwelt::load {
namespace {

// The lock is free for this long between polls.
constexpr Millis kPollPause(1);
// The protocol tells clients to take such a silence for a dead connection.
constexpr int kMaxSilentHeartbeats = 3;

}  // namespace

TraderPool::TraderPool(std::vector<Endpoint> servers, int bots)
    : pool_(std::move(servers), bots, *this, unused_recorder_),
      thread_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(kPollPause)) {
          const std::scoped_lock lock(mutex_);
          pool_.Poll(SteadyClock::now());
          RedialSilentStreams();
        }
      }) {}

void TraderPool::Join(int number, Trader trader, const std::string& token, int server) {
  const std::scoped_lock lock(mutex_);
  pool_.Join(number, token, server);
  bots_.insert_or_assign(number, TraderBot{number, std::move(trader), token, server});
}

void TraderPool::Play(int number, uint64_t commands) {
  const std::scoped_lock lock(mutex_);
  bots_.at(number).commands_left = commands;
  SendNext(bots_.at(number));
}

void TraderPool::ClearHistories() {
  const std::scoped_lock lock(mutex_);
  for (auto& [number, bot] : bots_) bot.history = {};
}

void TraderPool::RestartWaits() {
  const std::scoped_lock lock(mutex_);
  for (auto& [number, bot] : bots_) {
    bot.history.longest_wait = {};
    if (bot.trying_since) bot.trying_since = SteadyClock::now();
  }
}

TraderBot TraderPool::operator[](int number) const {
  const std::scoped_lock lock(mutex_);
  return bots_.at(number);
}

std::vector<TraderBot> TraderPool::All() const {
  const std::scoped_lock lock(mutex_);
  std::vector<TraderBot> all;
  all.reserve(bots_.size());
  for (const auto& [number, bot] : bots_) all.push_back(bot);
  return all;
}

void TraderPool::OnPercept(int number, std::string_view percept, Instant /*now*/) {
  TraderBot& bot = bots_.at(number);
  const auto [type, thing, event] = bot.scene.Apply(percept);
  bot.present |= type == PerceptSummary::Type::kView || type == PerceptSummary::Type::kArrival;
  if (event.relayed && !event.words.empty() && !event.recalled) ++bot.history.overheard;
}

void TraderPool::OnFrame(int number, const v1::PlayResponse& frame) {
  TraderBot& bot = bots_.at(number);
  bot.last_frame = SteadyClock::now();
  if (frame.has_welcome()) bot.heartbeat = Millis(frame.welcome().heartbeat_ms());
  if (frame.has_notice()) bot.notice = frame.notice();
  SendNext(bot);
}

void TraderPool::OnResult(int number, const PendingCommand& sent, const v1::Result& result) {
  TraderBot& bot = bots_.at(number);
  bot.waiting = false;
  bot.trader.Answered(result);
  ++bot.history.results;
  if (result.outcome() == v1::OUTCOME_OK) {
    ++bot.history.successes;
    const auto wait = SteadyClock::now() - *std::exchange(bot.trying_since, {});
    bot.history.longest_wait = std::max(bot.history.longest_wait, wait);
    if (!sent.resumed && !bot.history.interruptions.empty() && !bot.history.resumed)
      bot.history.resumed = SteadyClock::now();
  }
  SendNext(bot);
}

void TraderPool::OnDisconnect(int number, const Disconnect& disconnect) {
  TraderBot& bot = bots_.at(number);
  bot.present = false;
  bot.notice.Clear();
  if (disconnect.resumes) {
    bot.history.interruptions.push_back(disconnect.cause);
    bot.history.resumed.reset();
  } else {
    bot.gave_up = disconnect;
  }
}

void TraderPool::RedialSilentStreams() {
  for (auto& [number, bot] : bots_) {
    const bool silent = SteadyClock::now() - bot.last_frame > kMaxSilentHeartbeats * bot.heartbeat;
    if (silent && std::exchange(bot.present, false))
      pool_.Redial(number, "the server has gone silent");
  }
}

void TraderPool::SendNext(TraderBot& bot) {
  if (bot.waiting) return;
  if (bot.commands_left == 0) bot.trying_since.reset();
  if (bot.commands_left == 0 || !bot.present) return;
  --bot.commands_left;
  bot.waiting = true;
  if (!bot.trying_since) bot.trying_since = SteadyClock::now();
  v1::Command command;
  command.set_text(bot.trader.Next(bot.scene));
  pool_.Send(bot.number, std::move(command), std::nullopt);
}

}  // namespace umwelt::load
