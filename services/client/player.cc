#include "services/client/player.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include <absl/strings/str_cat.h>
#include <grpcpp/alarm.h>

#include "services/client/command_check.h"
#include "services/client/command_tracker.h"
#include "services/client/play_stream.h"
#include "services/client/server_clock.h"
#include "services/client/steer_tracker.h"
#include "services/client/stray_hellos.h"
#include "services/client/stream_end.h"
#include "services/client/utf8_check.h"

namespace umwelt {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int kSilentHeartbeats = 3;
// Until the welcome gives the real interval.
constexpr milliseconds kAssumedHeartbeat{4000};
constexpr milliseconds kFirstResumeDelay{100};
constexpr milliseconds kLongestResumeDelay{3000};
// A stream that breaks sooner, having answered nothing, does not count as a recovery.
constexpr milliseconds kStableStreamAge{5000};
constexpr milliseconds kLeaveTimeout{2000};

// What is known of the current stream.
struct StreamState {
  Clock::time_point began = Clock::now();
  Clock::time_point last_heard = began;
  Clock::time_point last_written = began;
  milliseconds heartbeat = kAssumedHeartbeat;
  bool hello_sent = false;
  // The hello has left this process.
  bool hello_written = false;
  bool welcomed = false;
  Clock::time_point welcomed_at;
  bool answered = false;
  uint64_t acknowledged = 0;
  std::optional<v1::Closed> closed;
};

}  // namespace

class Player::Impl {
 public:
  Impl(PlayerOptions options, PlayerListener listener, std::shared_ptr<grpc::Channel> channel)
      : options_(std::move(options)),
        listener_(std::move(listener)),
        channel_(std::move(channel)) {}

  ~Impl() {
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) {
    }
  }

  void Start() {
    thread_ = std::thread([this] {
      absl::Status status = PlayUntilEnd();
      {
        const std::lock_guard guard(mutex_);
        if (leave_deadline_ && commands_.unanswered() == 0) status = absl::OkStatus();
        ended_ = true;
      }
      if (stop_.stop_requested()) return;
      for (const Answered& answered : answered_) {
        if (answered) answered(status);
      }
      if (listener_.ended) listener_.ended(status);
    });
  }

  void Stop() {
    stop_.request_stop();
    Wake();
    thread_.join();
  }

  absl::Status Send(v1::Command command, Answered answered) {
    const std::lock_guard guard(mutex_);
    if (ended_ || leave_deadline_)
      return absl::FailedPreconditionError("the player has left the game");
    if (commands_.unanswered() >= kMaxUnansweredCommands) {
      return absl::ResourceExhaustedError("too many commands are waiting for their results");
    }
    commands_.Add(std::move(command));
    answered_.push_back(std::move(answered));
    steers_.Release();
    scene_.Release();
    Wake();
    return absl::OkStatus();
  }

  absl::Status Steer(v1::Steer steer, bool numbered) {
    if (!std::isfinite(steer.heading()) || !std::isfinite(steer.pace()) ||
        !std::isfinite(steer.facing())) {
      return absl::InvalidArgumentError("a steer's heading, pace and facing must be finite");
    }
    const std::lock_guard guard(mutex_);
    if (ended_ || leave_deadline_)
      return absl::FailedPreconditionError("the player has left the game");
    if (!numbered && !steers_.Number(steer)) return absl::OkStatus();
    scene_.Predict(steer, clock_.NowMs());
    if (!steers_.unsent()) Wake();
    steers_.Set(std::move(steer));
    return absl::OkStatus();
  }

  void ReadScene(const std::function<void(const ClientScene&, double)>& read) {
    const std::lock_guard guard(mutex_);
    read(scene_, clock_.NowMs());
  }

  void Leave() {
    const std::lock_guard guard(mutex_);
    if (!leave_deadline_) leave_deadline_ = Clock::now() + kLeaveTimeout;
    Wake();
  }

 private:
  absl::Status PlayUntilEnd() {
    std::optional<Clock::time_point> broken_since;
    milliseconds delay = kFirstResumeDelay;
    for (bool first = true;; first = false) {
      StreamState state;
      absl::Status cause = Attempt(state);
      const Clock::time_point now = Clock::now();
      const bool by_own_hello =
          state.hello_written &&
          strays_.NoteEnd(state.welcomed, now - state.welcomed_at, absl::IsAborted(cause));
      if ((IsFinal(cause) && !by_own_hello) || Leaving()) return cause;

      const bool recovered =
          state.answered || (state.welcomed && now - state.began >= kStableStreamAge);
      if (recovered || !broken_since) {
        broken_since = now;
        delay = kFirstResumeDelay;
      }
      if (options_.resume_patience && now - *broken_since >= *options_.resume_patience) {
        return absl::UnavailableError(absl::StrCat(
            "gave up reconnecting to ", options_.endpoint.address, ": ", cause.message()));
      }
      if ((first || state.welcomed) && listener_.interrupted) listener_.interrupted(cause);
      BackOff(delay);
      delay = std::min(2 * delay, kLongestResumeDelay);
      if (Leaving()) return cause;

      // The old connection may have failed unnoticed, and the address may have a new node.
      auto channel = NewChannel(options_.endpoint);
      if (!channel.ok()) return channel.status();
      channel_ = *std::move(channel);
    }
  }

  // Plays with the token, and if that is refused, with a new one.
  absl::Status Attempt(StreamState& state) {
    const bool may_log_in = options_.renew || !options_.login.password.empty();
    if (!options_.token.empty() || !may_log_in) {
      absl::Status cause = PlayOneStream(state);
      if (!absl::IsUnauthenticated(cause) || !may_log_in) return cause;
    }
    options_.token.clear();
    // No retries here: the caller backs off, as for a broken stream.
    const LoginRetries none{.patience = {}};
    absl::StatusOr<std::string> token =
        options_.renew ? options_.renew(GameClient(channel_, stop_.get_token(), none))
                       : LogIn(channel_, options_.login, stop_.get_token(), none);
    if (!token.ok()) return token.status();
    options_.token = *std::move(token);
    state = {};
    return PlayOneStream(state);
  }

  absl::Status PlayOneStream(StreamState& state) {
    ClientPlayStream stream(channel_, queue_);
    while (!stream.ended()) {
      const Clock::time_point silent_at = state.last_heard + kSilentHeartbeats * state.heartbeat;
      const std::optional<Clock::time_point> leave_deadline = LeaveDeadline();
      if (stop_.stop_requested() || (leave_deadline && Clock::now() >= *leave_deadline)) {
        return absl::CancelledError("left before every command was answered");
      }
      if (Clock::now() >= silent_at) {
        return CauseOfEnd(absl::UnavailableError("the server has gone silent"), state.closed);
      }
      if (stream.writable()) WriteNext(stream, state);
      // Even when idle, wake once a heartbeat to acknowledge results.
      const Clock::time_point deadline =
          std::min({silent_at, leave_deadline.value_or(silent_at), Clock::now() + state.heartbeat});
      if (std::optional<v1::PlayResponse> frame = stream.Wait(deadline)) Receive(*frame, state);
    }
    return CauseOfEnd(stream.status(), state.closed);
  }

  void WriteNext(ClientPlayStream& stream, StreamState& state) {
    state.hello_written = state.hello_sent;
    // Behind a proxy, the server holds its status back until we stop sending.
    if (state.closed) {
      stream.CloseWrites();
      return;
    }
    std::unique_lock lock(mutex_);
    v1::PlayRequest request;
    request.set_acknowledge(commands_.answered_through());
    if (!std::exchange(state.hello_sent, true)) {
      request.mutable_hello()->set_character(options_.character);
      request.mutable_hello()->set_token(options_.token);
      request.mutable_hello()->set_text(options_.text);
      request.mutable_hello()->set_compact_motion(options_.compact_motion);
      stream.Write(request);
      return;
    }
    if (!state.welcomed) return;

    // They go in the order that they were given, unless the commands must wait for results.
    std::optional<v1::Command> command;
    if (!steers_.unsent() || steers_.holds()) command = commands_.TakeNext();
    if (command) {
      *request.mutable_command() = *std::move(command);
    } else if (steers_.unsent()) {
      *request.mutable_steer() = steers_.Take();
    }
    const bool done = leave_deadline_ && commands_.unanswered() == 0;
    lock.unlock();

    const bool acknowledge_alone = request.acknowledge() > state.acknowledged &&
                                   (done || Clock::now() >= state.last_written + state.heartbeat);
    if (request.has_command() || request.has_steer() || acknowledge_alone) {
      state.acknowledged = request.acknowledge();
      state.last_written = Clock::now();
      stream.Write(request);
    } else if (done) {
      stream.CloseWrites();
    }
  }

  void Receive(v1::PlayResponse& frame, StreamState& state) {
    const std::vector<Answered> answered = Record(frame);
    state.hello_written = true;
    if (frame.has_welcome()) {
      state.welcomed_at = Clock::now();
      options_.character = frame.welcome().name();
    }
    state.welcomed |= frame.has_welcome();
    state.answered |= !frame.results().empty();
    if (frame.welcome().heartbeat_ms() > 0)
      state.heartbeat = milliseconds(frame.welcome().heartbeat_ms());
    if (frame.has_closed()) state.closed = frame.closed();
    if (listener_.frame) listener_.frame(frame);
    for (int i = 0; i < frame.results_size(); ++i) {
      if (answered[i]) answered[i](frame.results(i));
    }
    // Afterwards, so that a slow listener is not taken for a silent server.
    state.last_heard = Clock::now();
  }

  // Returns who is to have each of the frame's results.
  std::vector<Answered> Record(v1::PlayResponse& frame) {
    const std::lock_guard guard(mutex_);
    commands_.MatchResults(frame);
    if (frame.has_welcome()) steers_.BeginStream();
    clock_.Observe(frame);
    for (const v1::Percept& percept : frame.percepts()) scene_.Apply(percept, clock_.NowMs());
    std::vector<Answered> answered(frame.results_size());
    for (Answered& next : answered) {
      next = std::move(answered_.front());
      answered_.pop_front();
    }
    return answered;
  }

  // Waits for between half of `delay` and all of it, so that players do not reconnect all at once.
  void BackOff(milliseconds delay) {
    std::random_device random;
    const Clock::time_point until = Clock::now() + milliseconds(std::uniform_int_distribution(
                                                       delay.count() / 2, delay.count())(random));
    void* tag = nullptr;
    for (bool ok = false; !Leaving() && NextEvent(queue_, until, tag, ok);) {
    }
  }

  std::optional<Clock::time_point> LeaveDeadline() {
    const std::lock_guard guard(mutex_);
    return leave_deadline_;
  }

  bool Leaving() { return stop_.stop_requested() || LeaveDeadline(); }

  // Ends the thread's wait on the queue. An alarm that is destroyed before it fires still puts its
  // event there.
  void Wake() { grpc::Alarm().Set(&queue_, gpr_inf_future(GPR_CLOCK_MONOTONIC), this); }

  // Used only by the thread.
  PlayerOptions options_;
  const PlayerListener listener_;
  std::shared_ptr<grpc::Channel> channel_;
  StrayHellos strays_;

  // Whoever reads the scene may send, or steer, meanwhile.
  std::recursive_mutex mutex_;
  CommandTracker commands_;
  // One for each of those commands.
  std::deque<Answered> answered_;
  SteerTracker steers_;
  ClientScene scene_;
  ServerClock clock_;
  std::optional<Clock::time_point> leave_deadline_;
  bool ended_ = false;

  grpc::CompletionQueue queue_;
  std::stop_source stop_;
  std::thread thread_;
};

absl::StatusOr<std::unique_ptr<Player>> Player::Start(PlayerOptions options,
                                                      PlayerListener listener) {
  v1::Hello hello;
  hello.set_token(options.token);
  if (!HasOnlyUtf8(hello)) return absl::InvalidArgumentError("the token is not UTF-8");
  hello.set_character(options.character);
  if (!HasOnlyUtf8(hello)) return absl::InvalidArgumentError("the character's name is not UTF-8");
  auto channel = Connect(options.endpoint);
  if (!channel.ok()) return channel.status();
  return std::unique_ptr<Player>(new Player(
      std::make_unique<Impl>(std::move(options), std::move(listener), *std::move(channel))));
}

Player::Player(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) { impl_->Start(); }

// The listener may still call Send, so the thread must stop before `impl_` is destroyed.
Player::~Player() { impl_->Stop(); }

absl::Status Player::Send(v1::Command command, Answered answered) {
  if (absl::Status valid = CheckCommand(command, kMaxCommandBytes); !valid.ok()) return valid;
  return impl_->Send(std::move(command), std::move(answered));
}

absl::Status Player::Send(const std::string& line, Answered answered) {
  v1::Command command;
  command.set_text(line);
  return Send(std::move(command), std::move(answered));
}

absl::Status Player::Send(v1::Order order, Answered answered) {
  v1::Command command;
  *command.mutable_order() = std::move(order);
  return Send(std::move(command), std::move(answered));
}

absl::Status Player::Steer(v1::Steer steer) {
  return impl_->Steer(std::move(steer), /*numbered=*/true);
}

absl::Status Player::Steer(float heading, float pace, std::optional<float> facing) {
  v1::Steer steer;
  steer.set_heading(heading);
  steer.set_pace(pace);
  if (facing) steer.set_facing(*facing);
  return impl_->Steer(std::move(steer), /*numbered=*/false);
}

void Player::ReadScene(const std::function<void(const ClientScene&, double)>& read) const {
  impl_->ReadScene(read);
}

void Player::Leave() { impl_->Leave(); }

}  // namespace umwelt
