#include "loadtest/swarm/swarm.h"

#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

namespace umwelt::load {
namespace {

// More at once would only overflow the server's queue of connections.
constexpr int kMaxDialling = 64;
constexpr Millis kRedialDelay(200);
constexpr Millis kAwaitStep(10);
constexpr std::chrono::seconds kAwaitTimeout(40);

bool IsWorthResuming(v1::CloseReason reason, const absl::Status& status) {
  if (reason == v1::CLOSE_REASON_UNSPECIFIED) return !absl::IsUnimplemented(status);
  return reason == v1::CLOSE_REASON_SLOW_READER || reason == v1::CLOSE_REASON_UNAVAILABLE;
}

}  // namespace

Swarm::Swarm(std::vector<Endpoint> servers, int bots, Mind& mind, Recorder& recorder)
    : servers_(std::move(servers)),
      mind_(mind),
      recorder_(recorder),
      bots_(bots),
      streams_(bots, *this) {}

void Swarm::Join(int bot, std::string token) {
  bots_[bot] = {.token = std::move(token), .server = bot % servers_.size()};
  to_dial_.push_back({bot, SteadyClock::now()});
}

void Swarm::Leave(int bot) {
  bots_[bot].leaving = true;
  if (bots_[bot].welcomed) streams_.StopWriting(bot);
}

void Swarm::Send(int bot, v1::Command command, std::optional<Instant> due) {
  Connection& connection = bots_[bot];
  if (due) recorder_.Sent(*due, SteadyClock::now());
  if (connection.welcomed) {
    command.set_id(connection.next_id++);
    Write(bot, command);
  }
  if (!expects_results_) return;
  if (due) recorder_.Expect(1);
  connection.requests.push_back({std::move(command), due});
  ++waiting_;
}

void Swarm::Poll(Instant until) {
  DialSome();
  streams_.Poll(to_dial_.empty() ? until : std::min(until, SteadyClock::now() + kAwaitStep));
}

absl::Status Swarm::Await(const std::string& what, const std::function<int()>& remains) {
  Instant progressed = SteadyClock::now();
  for (int left = remains(); left > 0;) {
    Poll(SteadyClock::now() + kAwaitStep);
    if (!refusal_.ok()) return refusal_;
    const int before = std::exchange(left, remains());
    if (left < before) progressed = SteadyClock::now();
    if (SteadyClock::now() - progressed < kAwaitTimeout) continue;
    return absl::DeadlineExceededError(fmt::format("gave up waiting for {} {}{}{}", left, what,
                                                   setback_.ok() ? "" : "; lately, ",
                                                   std::string(setback_.message())));
  }
  return absl::OkStatus();
}

int Swarm::connected() const {
  return static_cast<int>(std::ranges::count(bots_, true, &Connection::welcomed));
}

void Swarm::Describe(v1::LoadSample& sample) const {
  sample.set_waiting(waiting_);
  if (sample.results() >= sample.waiting()) return;
  const Instant now = SteadyClock::now();
  Instant oldest = now;
  for (const Connection& connection : bots_) {
    if (!connection.requests.empty())
      oldest = std::min(oldest, connection.requests.front().due.value_or(now));
  }
  const std::chrono::duration<double, std::milli> longest = now - oldest;
  sample.set_p99_ms(std::max(sample.p99_ms(), longest.count()));
}

void Swarm::WriteOff() {
  const Instant now = SteadyClock::now();
  uint64_t unanswered = 0;
  for (const Connection& connection : bots_) {
    for (const Request& request : connection.requests) {
      if (!request.due) continue;
      recorder_.Unanswered(*request.due, now);
      ++unanswered;
    }
  }
  if (unanswered == 0) return;
  recorder_.Lose(unanswered, fmt::format("{} commands had no result", unanswered));
}

void Swarm::OnFrame(int bot, std::string_view frame) {
  const Instant now = SteadyClock::now();
  std::optional<v1::Welcome> welcome;
  int percepts = 0;
  // The encoding may interleave them, but all of a frame's percepts come before its results.
  std::vector<v1::Result> results;
  for (Fields field(frame); field.Next();) {
    switch (field.number()) {
      case v1::PlayResponse::kPerceptsFieldNumber:
        ++percepts;
        mind_.OnPercept(bot, field, now);
        break;
      case v1::PlayResponse::kResultsFieldNumber:
        results.push_back(field.As<v1::Result>());
        break;
      case v1::PlayResponse::kWelcomeFieldNumber:
        welcome = field.As<v1::Welcome>();
        break;
      case v1::PlayResponse::kClosedFieldNumber:
        bots_[bot].closed = field.As<v1::Closed>();
        // Behind a proxy, the status waits for this.
        streams_.StopWriting(bot);
        break;
      default:
        break;
    }
  }
  recorder_.Received(frame.size(), percepts);
  for (const v1::Result& result : results) OnResult(bot, result, now);
  if (welcome) OnWelcome(bot, *welcome);
}

void Swarm::OnResult(int bot, const v1::Result& result, Instant now) {
  Connection& connection = bots_[bot];
  if (connection.requests.empty() ||
      connection.requests.front().command.id() != result.command_id()) {
    // A welcome brings again whatever was not acknowledged.
    if (!connection.welcomed) return;
    recorder_.Err(fmt::format("bot {} got result {} out of turn", bot, result.command_id()));
    return;
  }
  const Request request = std::move(connection.requests.front());
  connection.requests.pop_front();
  connection.answered = result.command_id();
  --waiting_;
  if (request.due) recorder_.Answered(*request.due, now);
  if (request.due && result.outcome() != v1::OUTCOME_OK)
    recorder_.Refused(NameOf(result.outcome()));
  mind_.OnResult(bot, request, result);
}

void Swarm::OnWelcome(int bot, const v1::Welcome& welcome) {
  Connection& connection = bots_[bot];
  --dialling_;
  connection.welcomed = true;
  connection.next_id = welcome.next_command_id();
  connection.answered = std::min(connection.answered, connection.next_id - 1);
  for (Request& request : connection.requests) {
    const uint64_t id = request.command.id();
    if (id == 0 || id >= welcome.next_command_id()) request.command.set_id(connection.next_id++);
    Write(bot, request.command);
  }
  if (connection.leaving) streams_.StopWriting(bot);
}

void Swarm::OnEnd(int bot, const absl::Status& status) {
  Connection& connection = bots_[bot];
  const bool was_playing = std::exchange(connection.welcomed, false);
  const v1::CloseReason reason = std::exchange(connection.closed, {}).reason();
  if (!was_playing) --dialling_;
  if (connection.leaving && reason == v1::CLOSE_REASON_FINISHED && connection.requests.empty()) {
    mind_.OnLeft(bot);
    return;
  }
  const std::string problem = fmt::format(
      "{} {} bot {}: {}", servers_[connection.server].address,
      was_playing ? "ended the stream of" : "did not take", bot,
      absl::IsUnimplemented(status) ? "it is not a game port" : std::string(status.message()));
  const bool again = IsWorthResuming(reason, status);
  (again ? setback_ : refusal_) = absl::UnavailableError(problem);
  // gRPC 1.51 now and then fails a sound connection, so a dial that fails is no error yet.
  if (was_playing || !again) recorder_.Err(problem);
  if (!again) return;
  for (Request& request : connection.requests) request.resumed = true;
  connection.server = (connection.server + 1) % servers_.size();
  to_dial_.push_back({bot, SteadyClock::now() + kRedialDelay});
}

void Swarm::DialSome() {
  while (!to_dial_.empty() && dialling_ < kMaxDialling &&
         to_dial_.front().not_before <= SteadyClock::now()) {
    const int bot = to_dial_.front().bot;
    to_dial_.pop_front();
    refusal_.Update(streams_.Open(bot, servers_[bots_[bot].server]));
    ++dialling_;
    v1::PlayRequest request;
    request.mutable_hello()->set_token(bots_[bot].token);
    streams_.Write(bot, request.SerializeAsString());
  }
}

void Swarm::Write(int bot, const v1::Command& command) {
  v1::PlayRequest request;
  *request.mutable_command() = command;
  request.set_acknowledge(bots_[bot].answered);
  streams_.Write(bot, request.SerializeAsString());
}

absl::Status CheckServers(const std::vector<Endpoint>& servers) {
  for (const Endpoint& server : servers) {
    if (absl::Status status = Connect(server).status(); !status.ok()) return status;
  }
  return absl::OkStatus();
}

v1::Command Order(const std::string& verb, const std::string& words) {
  v1::Command command;
  command.mutable_order()->set_verb(verb);
  command.mutable_order()->set_words(words);
  return command;
}

std::string NameOf(v1::Outcome outcome) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome_Name(outcome), "OUTCOME_"));
}

}  // namespace umwelt::load
