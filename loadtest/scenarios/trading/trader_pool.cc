#include "loadtest/bots/bot.h"

#include <algorithm>
#include <utility>

namespace umwelt::bots {

absl::StatusOr<std::unique_ptr<Bot>> Bot::Start(PlayerOptions options, Habit& habit) {
  std::unique_ptr<Bot> made(new Bot(habit));
  Bot& bot = *made;
  PlayerListener listener;
  listener.frame = [&bot](const v1::PlayResponse& frame) { bot.Receive(frame); };
  listener.interrupted = [&bot](const absl::Status& cause) {
    const std::scoped_lock lock(bot.mutex_);
    bot.present_ = bot.paused_ = false;
    bot.experience_.interruptions.emplace_back(cause.message());
  };
  listener.ended = [&bot](const absl::Status& cause) {
    const std::scoped_lock lock(bot.mutex_);
    bot.status_ = cause;
  };
  auto player = Player::Start(std::move(options), std::move(listener));
  if (!player.ok()) return player.status();
  bot.player_ = *std::move(player);
  return made;
}

void Bot::Play(uint64_t commands) {
  const std::scoped_lock lock(mutex_);
  commands_left_ = commands;
  Act();
}

bool Bot::resting() const {
  const std::scoped_lock lock(mutex_);
  return present_ && !asking_ && commands_left_ == 0;
}

bool Bot::paused() const {
  const std::scoped_lock lock(mutex_);
  return paused_;
}

absl::Status Bot::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

Things Bot::scene() const {
  const std::scoped_lock lock(mutex_);
  return scene_;
}

Experience Bot::experience() const {
  const std::scoped_lock lock(mutex_);
  return experience_;
}

void Bot::Forget() {
  const std::scoped_lock lock(mutex_);
  experience_ = {};
}

void Bot::Receive(const v1::PlayResponse& frame) {
  const std::scoped_lock lock(mutex_);
  for (const v1::Percept& percept : frame.percepts()) {
    KeepScene(scene_, percept);
    present_ |= percept.view().last();
    const v1::Event& event = percept.event();
    if (event.has_through() && !event.words().empty() && !event.recalled()) ++experience_.overheard;
  }
  for (const v1::Result& result : frame.results()) {
    asking_ = false;
    habit_.Answered(result);
    ++experience_.results;
    if (result.outcome() != v1::OUTCOME_OK) continue;
    ++experience_.successes;
    const auto wait = std::chrono::steady_clock::now() - *std::exchange(trying_since_, {});
    experience_.longest_wait = std::max(experience_.longest_wait, wait);
  }
  if (frame.has_notice()) paused_ = frame.notice().paused();
  if (frame.notice().paused()) experience_.pauses.push_back(frame.notice().message());
  Act();
}

void Bot::Act() {
  if (asking_) return;
  if (commands_left_ == 0) trying_since_.reset();
  if (commands_left_ == 0 || !present_) return;
  --commands_left_;
  asking_ = true;
  if (!trying_since_) trying_since_ = std::chrono::steady_clock::now();
  status_.Update(player_->Send(habit_.Next(scene_)));
}

}  // namespace umwelt::bots
