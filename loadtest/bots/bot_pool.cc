#include "loadtest/bots/bot_pool.h"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>

#include "loadtest/bots/bot_call.h"
#include "loadtest/bots/encoded_fields.h"
#include "services/net/address.h"
#include "services/rpc/queue_time.h"

namespace umwelt::load {
namespace {

// More at once would only overflow the server's queue of connections.
constexpr int kMaxDialling = 64;
constexpr Millis kRedialDelay(100);
constexpr Millis kAwaitStep(10);
constexpr std::chrono::seconds kAwaitTimeout(40);
// Bots that are behind with their turns still read for this long between them.
constexpr Millis kMinReadTime(2);
constexpr int kStreamWindowBytes = 1 << 20;
constexpr rlim_t kSpareDescriptors = 100;

absl::StatusOr<std::shared_ptr<grpc::Channel>> NewBotChannel(const Endpoint& server) {
  const absl::StatusOr<Address> address = ParseAddress(server.address);
  if (!address.ok()) return address.status();
  const auto credentials = CredentialsFor(server);
  if (!credentials.ok()) return credentials.status();
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // A new connection probes its bandwidth with pings, ever more rarely. That would make a server's
  // cost depend on the length of the run.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  return grpc::CreateCustomChannel(address->ToString(), *credentials, arguments);
}

Disconnect DisconnectOf(const std::optional<v1::Closed>& closed, const absl::Status& status) {
  if (closed) {
    return {closed->reason(), closed->message(),
            closed->reason() == v1::CLOSE_REASON_SLOW_READER ||
                closed->reason() == v1::CLOSE_REASON_UNAVAILABLE};
  }
  if (absl::IsUnimplemented(status)) return {.cause = "it is not a game port"};
  return {.cause = std::string(status.message()), .resumes = true};
}

// "not_perceived".
std::string OutcomeKey(v1::Outcome outcome) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome_Name(outcome), "OUTCOME_"));
}

}  // namespace

BotPool::BotPool(std::vector<Endpoint> servers, int bots, BotBehaviour& behaviour,
                 Recorder& recorder)
    : servers_(std::move(servers)),
      behaviour_(behaviour),
      recorder_(recorder),
      queue_(std::make_unique<grpc::CompletionQueue>()),
      bots_(bots) {}

BotPool::~BotPool() {
  // All first, since waiting for one call handles the events of the others too.
  for (Bot& bot : bots_) bot.stream.dropped = true;
  for (Bot& bot : bots_) Drop(bot);
  queue_->Shutdown();
}

void BotPool::Join(int bot, std::string token, std::optional<size_t> only_server) {
  Drop(bots_[bot]);
  bots_[bot] = {.token = std::move(token),
                .server = only_server.value_or(bot % servers_.size()),
                .keeps_server = only_server.has_value()};
  to_dial_.push_back({bot, SteadyClock::now()});
}

void BotPool::Leave(int bot) {
  bots_[bot].leaving = true;
  WriteNext(bots_[bot]);
}

void BotPool::Redial(int bot, const std::string& cause) {
  v1::Closed& closed = bots_[bot].stream.closed.emplace();
  closed.set_reason(v1::CLOSE_REASON_UNAVAILABLE);
  closed.set_message(cause);
  bots_[bot].call->Cancel();
}

void BotPool::Send(int bot, v1::Command command, std::optional<Instant> due) {
  if (due) recorder_.Sent(*due, SteadyClock::now());
  if (expects_results_) {
    if (due) recorder_.Expect(1);
    bots_[bot].tracker.Add(command);
    ++waiting_;
  }
  bots_[bot].pending.push_back({std::move(command), due});
  WriteNext(bots_[bot]);
}

void BotPool::Steer(int bot, v1::Steer steer) {
  bots_[bot].steer = std::move(steer);
  WriteNext(bots_[bot]);
}

void BotPool::Poll(Instant until) {
  DialSome();
  const Instant now = SteadyClock::now();
  if (!to_dial_.empty()) until = std::min(until, now + kAwaitStep);
  const gpr_timespec deadline = until > now ? QueueTimeIn(until - now) : QueueNow();
  // A busy queue never times out, so the clock is read as well.
  const Instant latest = std::max(until, now + kMinReadTime);
  void* tag = nullptr;
  bool ok = false;
  while (queue_->AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
    Dispatch(tag, ok);
    if (SteadyClock::now() >= latest) return;
  }
}

absl::Status BotPool::Await(const std::string& what, const std::function<int()>& remaining) {
  Instant progressed = SteadyClock::now();
  for (int left = remaining(); left > 0;) {
    Poll(SteadyClock::now() + kAwaitStep);
    if (!refusal_.ok()) return refusal_;
    const int before = std::exchange(left, remaining());
    if (left < before) progressed = SteadyClock::now();
    if (SteadyClock::now() - progressed < kAwaitTimeout) continue;
    return absl::DeadlineExceededError(fmt::format("gave up waiting for {} {}{}{}", left, what,
                                                   last_retry_.ok() ? "" : "; lately, ",
                                                   std::string(last_retry_.message())));
  }
  return absl::OkStatus();
}

int BotPool::connected() const {
  return static_cast<int>(std::ranges::count_if(bots_, &StreamState::welcomed, &Bot::stream));
}

void BotPool::FillSample(v1::LoadSample& sample, Instant now) const {
  sample.set_waiting(waiting_);
  if (sample.results() >= sample.waiting()) return;
  Instant oldest = now;
  for (const Bot& bot : bots_) {
    if (!bot.pending.empty()) oldest = std::min(oldest, bot.pending.front().due.value_or(now));
  }
  const std::chrono::duration<double, std::milli> longest = now - oldest;
  sample.set_p99_ms(std::max(sample.p99_ms(), longest.count()));
}

void BotPool::CountLosses() {
  const Instant now = SteadyClock::now();
  uint64_t lost = 0;
  for (const Bot& bot : bots_) {
    for (const PendingCommand& sent : bot.pending) {
      if (!sent.due) continue;
      recorder_.Unanswered(*sent.due, now);
      ++lost;
    }
  }
  if (lost > 0) recorder_.AddLoss(lost, fmt::format("{} commands had no result", lost));
}

void BotPool::DialSome() {
  for (; !to_dial_.empty() && dialling_ < kMaxDialling &&
         to_dial_.front().not_before <= SteadyClock::now();
       to_dial_.pop_front()) {
    Bot& bot = bots_[to_dial_.front().bot];
    // A bot that joins while it waits to resume is listed twice.
    if (bot.call) continue;
    const auto channel = NewBotChannel(servers_[bot.server]);
    refusal_.Update(channel.status());
    if (!channel.ok()) continue;
    bot.call = std::make_unique<BotCall>(to_dial_.front().bot, *channel, *queue_);
    ++dialling_;
  }
}

void BotPool::WriteNext(Bot& bot) const {
  if (!bot.call || !bot.call->writable() || bot.stream.dropped) return;
  // Behind a proxy, the server holds its status back until the client stops sending.
  if (bot.stream.closed) return bot.call->CloseWrites();
  v1::PlayRequest request;
  if (!std::exchange(bot.stream.greeted, true)) {
    request.mutable_hello()->set_token(bot.token);
    request.mutable_hello()->set_compact_motion(compact_motion_);
    return bot.call->Write(request);
  }
  if (!bot.stream.welcomed) return;
  if (std::optional<v1::Steer> steer = std::exchange(bot.steer, std::nullopt)) {
    *request.mutable_steer() = *std::move(steer);
    return bot.call->Write(request);
  }
  std::optional<v1::Command> command = bot.tracker.TakeNext();
  if (!expects_results_ && !bot.pending.empty()) {
    command = std::move(bot.pending.front().command);
    bot.pending.pop_front();
  }
  if (command) {
    *request.mutable_command() = *std::move(command);
    request.set_acknowledge(bot.tracker.answered_through());
    bot.call->Write(request);
  } else if (bot.leaving && bot.pending.size() <= CommandTracker::kMaxInFlight) {
    bot.call->CloseWrites();
  }
}

void BotPool::Drop(Bot& bot) {
  bot.stream.dropped = true;
  if (bot.call) bot.call->Cancel();
  void* tag = nullptr;
  for (bool ok = false; bot.call && queue_->Next(&tag, &ok);) Dispatch(tag, ok);
}

void BotPool::Dispatch(void* tag, bool ok) {
  const auto [number, operation] = *static_cast<BotCall::Tag*>(tag);
  Bot& bot = bots_[number];
  grpc::Slice frame;
  if (bot.call->Complete(operation, ok, frame) && !bot.stream.dropped) {
    ReadFrame(number, {reinterpret_cast<const char*>(frame.begin()), frame.size()});
  }
  WriteNext(bot);
  if (bot.call->ended()) EndStream(number);
}

void BotPool::ReadFrame(int number, std::string_view encoded) {
  using Frame = v1::PlayResponse;
  const Instant now = SteadyClock::now();
  int percepts = 0;
  // The encoding may interleave percepts and results, so the results are handled afterwards.
  Frame frame;
  ForEachField(encoded, [&](const EncodedField& field) {
    const auto parse = [&](google::protobuf::Message* part) {
      part->ParseFromArray(field.bytes.data(), static_cast<int>(field.bytes.size()));
    };
    if (field.number == Frame::kResultsFieldNumber) parse(frame.add_results());
    if (field.number == Frame::kWelcomeFieldNumber) parse(frame.mutable_welcome());
    if (field.number == Frame::kNoticeFieldNumber) parse(frame.mutable_notice());
    if (field.number == Frame::kClosedFieldNumber) parse(frame.mutable_closed());
    if (field.number != Frame::kPerceptsFieldNumber) return;
    ++percepts;
    behaviour_.OnPercept(number, field.bytes, now);
  });
  recorder_.Received(encoded.size(), percepts);
  StreamState& stream = bots_[number].stream;
  if (frame.has_closed()) stream.closed = frame.closed();
  behaviour_.OnFrame(number, frame);
  if (frame.has_welcome() || !frame.results().empty()) TakeResults(number, frame, now);
  if (frame.has_welcome() && !std::exchange(stream.welcomed, true)) --dialling_;
}

void BotPool::TakeResults(int number, v1::PlayResponse& frame, Instant now) {
  Bot& bot = bots_[number];
  // The tracker would hide a result that is repeated or skipped. Only a welcome may repeat any.
  for (int i = 0; i < frame.results_size() && !frame.has_welcome(); ++i) {
    const uint64_t id = frame.results(i).command_id();
    if (id == bot.tracker.answered_through() + 1 + i && i < std::ssize(bot.pending)) continue;
    recorder_.AddError(fmt::format("bot {} got result {} out of turn", number, id));
  }
  bot.tracker.MatchResults(frame);
  for (const v1::Result& result : frame.results()) {
    const PendingCommand sent = std::move(bot.pending.front());
    bot.pending.pop_front();
    --waiting_;
    if (sent.due && !frame.has_welcome() && result.outcome() == v1::OUTCOME_ALREADY_ANSWERED)
      recorder_.AddLoss(1, fmt::format("bot {} got no result {}", number, result.command_id()));
    if (sent.due) recorder_.Answered(*sent.due, now);
    if (sent.due && result.outcome() != v1::OUTCOME_OK)
      recorder_.Refused(OutcomeKey(result.outcome()));
    behaviour_.OnResult(number, sent, result);
  }
}

void BotPool::EndStream(int number) {
  Bot& bot = bots_[number];
  const absl::Status status = FromGrpc(bot.call->status());
  bot.call.reset();
  const StreamState stream = std::exchange(bot.stream, {});
  if (!stream.welcomed) --dialling_;
  if (stream.dropped) return;
  const Disconnect disconnect = DisconnectOf(stream.closed, status);
  if (bot.leaving && disconnect.reason == v1::CLOSE_REASON_FINISHED && bot.pending.empty()) {
    return behaviour_.OnLeft(number);
  }
  const std::string problem = fmt::format("{} {} bot {}: {}", servers_[bot.server].address,
                                          stream.welcomed ? "ended the stream of" : "did not take",
                                          number, disconnect.cause);
  (disconnect.resumes ? last_retry_ : refusal_) = absl::UnavailableError(problem);
  // gRPC 1.51 now and then fails a good connection, so a failed dial is not yet an error.
  if (stream.welcomed || !disconnect.resumes) {
    recorder_.AddError(problem);
    behaviour_.OnDisconnect(number, disconnect);
  }
  if (!disconnect.resumes) return;
  for (PendingCommand& sent : bot.pending) sent.resumed = true;
  if (!bot.keeps_server) bot.server = (bot.server + 1) % servers_.size();
  to_dial_.push_back({number, SteadyClock::now() + kRedialDelay});
}

v1::Command MakeOrder(const std::string& verb, const std::string& words) {
  v1::Command command;
  command.mutable_order()->set_verb(verb);
  command.mutable_order()->set_words(words);
  return command;
}

absl::Status AllowConnections(int count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t needed = count + kSpareDescriptors;
  if (limit.rlim_max < needed) {
    return absl::ResourceExhaustedError(
        fmt::format("{0} bots need {1} open files, and the limit is {2}; raise it with `ulimit -n "
                    "{1}`, or ask for fewer bots",
                    count, needed, limit.rlim_max));
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return absl::OkStatus();
}

}  // namespace umwelt::load
