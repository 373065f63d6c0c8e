#include "loadtest/simulator/bots/bot.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "loadtest/scenarios/trading/dealing.h"
#include "loadtest/simulator/cluster/game_port.h"
#include "loadtest/simulator/cluster/rare_states.h"

namespace umwelt::sim {
namespace {

constexpr Span kMaxSilence = 3 * kHeartbeat;
constexpr Span kBotConnectTimeout = std::chrono::seconds(1);
constexpr Span kLongestRedial = Millis(500);
// Longer than a character lingers.
constexpr Span kLongestAbsence = std::chrono::seconds(8);

template <typename Choices>
const auto& AnyOf(const Choices& choices, Random& random) {
  return choices[random.Below(choices.size())];
}

Deed Greeting() { return {Deed::Kind::kSoft, "say Fine wares!"}; }

}  // namespace

Bot::Bot(const ring::Character& character, Habits habits, Network& network,
         std::function<int()> balancer, Model& model, Timeline& timeline)
    : character_(character),
      habits_(habits),
      network_(network),
      balancer_(std::move(balancer)),
      model_(model),
      timeline_(timeline) {}

void Bot::Run() {
  for (;;) {
    const int host = balancer_();
    const absl::StatusOr<SocketPtr> socket =
        network_.Connect(host, Port::kGame, kBotConnectTimeout);
    Span absence = kLongestRedial;
    if (socket.ok()) {
      timeline_.Note(name_, fmt::format("connects to node-{}", host + 1));
      absence = Play(**socket);
      NoteEnd((*socket)->status());
    }
    scheduler_.Sleep(scheduler_.RandomSpan(kLongestRedial / 10, absence));
  }
}

void Bot::EndPlay() {
  playing_ = false;
  Begin(Greeting());
}

Span Bot::Play(Socket& socket) {
  v1::PlayRequest hello;
  hello.mutable_hello()->set_token(name_);
  // With nothing to resume, it is as a client that has just been started.
  if (!unanswered_.empty()) hello.set_acknowledge(commands_.answered_through());
  socket.Send(hello.SerializeAsString());
  Span silent_at = scheduler_.now() + kMaxSilence;
  for (Span next_turn{}; scheduler_.now() < silent_at;) {
    if (scheduler_.now() >= next_turn) {
      next_turn = scheduler_.now() + scheduler_.RandomSpan(Millis(1), habits_.longest_pause);
      if (playing_ && scheduler_.random().Chance(habits_.logging_out)) {
        socket.Close(absl::CancelledError("it has logged out"));
        return scheduler_.random().Chance(0.5) ? kLongestAbsence : kLongestRedial;
      }
      if (playing_ && present_ && unanswered_.size() < habits_.pipeline) Begin(Choose());
    }
    if (welcomed_) SendCommands(socket);
    if (const std::optional<std::string> frame = socket.Receive(std::min(silent_at, next_turn))) {
      silent_at = scheduler_.now() + kMaxSilence;
      Receive(*frame);
    } else if (socket.ended()) {
      return kLongestRedial;
    }
  }
  timeline_.Reach(state::kSilentNode);
  socket.Close(absl::DeadlineExceededError("the node has gone silent"));
  return kLongestRedial;
}

void Bot::NoteEnd(const absl::Status& cause) {
  timeline_.Note(name_, "is out: " + std::string(cause.message()));
  const bool for_good = absl::IsAborted(cause);
  if (strays_.NoteEnd(welcomed_, scheduler_.now() - welcomed_at_, for_good)) {
    timeline_.Reach(state::kStrayHello);
  } else if (for_good) {
    timeline_.Fail(fmt::format("the {}'s newest stream was closed for good", name_));
  }
  welcomed_ = present_ = false;
}

void Bot::Receive(const std::string& bytes) {
  v1::PlayResponse frame;
  frame.ParseFromString(bytes);
  if (frame.notice().paused()) timeline_.Reach(state::kPaused);
  for (const v1::Percept& percept : frame.percepts()) {
    using enum load::PerceptSummary::Type;
    const auto type = scene_.Apply(percept.SerializeAsString()).type;
    present_ |= type == kView || type == kArrival;
  }
  const uint64_t first_id = commands_.answered_through() + 1;
  const int given = frame.results_size();
  commands_.MatchResults(frame);
  if (!frame.has_welcome() && frame.results_size() != given)
    timeline_.Fail(fmt::format("the {} got a result twice, or out of order", name_));
  for (const v1::Result& result : frame.results()) {
    Deed& deed = *unanswered_.front();
    timeline_.Note(name_, fmt::format("#{} {} -> {}", result.command_id(), deed.line,
                                      v1::Outcome_Name(result.outcome())));
    model_.Answered(deed, result.outcome());
    unanswered_.pop_front();
    --sent_;
  }
  if (!frame.has_welcome()) return;
  const uint64_t next_id = frame.welcome().next_command_id();
  timeline_.Note(name_, fmt::format("is welcomed, and its next command is #{}", next_id));
  if (!frame.results().empty()) timeline_.Reach(state::kResultInWelcome);
  if (next_id < first_id) timeline_.Reach(state::kRenumbered);
  if (std::exchange(sent_, 0) > 0) timeline_.Reach(state::kResent);
  welcomed_ = true;
  welcomed_at_ = scheduler_.now();
}

void Bot::SendCommands(Socket& socket) {
  while (std::optional<v1::Command> command = commands_.TakeNext()) {
    timeline_.Note(name_, fmt::format("#{} {}", command->id(), command->text()));
    model_.Sent(*unanswered_[sent_++], command->id());
    v1::PlayRequest request;
    *request.mutable_command() = *std::move(command);
    request.set_acknowledge(commands_.answered_through());
    socket.Send(request.SerializeAsString());
  }
}

void Bot::Begin(Deed deed) {
  deed.bot = name_;
  v1::Command command;
  command.set_text(deed.line);
  commands_.Add(std::move(command));
  unanswered_.push_back(&model_.Add(std::move(deed)));
}

Deed Bot::Choose() {
  using enum Deed::Kind;
  Random& random = scheduler_.random();
  if (character_.deals) return {kDeal, load::ChooseDeal(name_, random)};
  if (const char* door = character_.door) {
    if (random.Chance(0.4)) return Greeting();
    const bool closing = random.Chance(0.25);
    return {closing ? kClose : kOpen, fmt::format("{} {}", closing ? "close" : "open", door), door};
  }
  if (character_.roves()) {
    if (random.Chance(0.6)) return ChooseTrade();
    const double x = random.Between(-ring::kMoorHalfWidth, ring::kMoorHalfWidth);
    const double y = random.Between(-ring::kMoorHalfWidth, ring::kMoorHalfWidth);
    return {kSoft, fmt::format("run to {:.1f} {:.1f}", x, y)};
  }
  if (random.Chance(0.3)) return {kStep, "go east"};
  if (random.Chance(0.2)) return Greeting();
  if (random.Chance(0.04)) return {.kind = kJump, .line = "perish", .target = ring::kWakingPlace};
  if (random.Chance(0.08)) {
    const std::string place = AnyOf(ring::kPlaces, random);
    return {.kind = kJump, .line = "blink " + place, .target = place};
  }
  return ChooseTrade();
}

// The scene may be out of date, so it may be refused.
Deed Bot::ChooseTrade() {
  using enum Deed::Kind;
  std::vector<std::string> partners;
  for (const load::SceneThing& thing : scene_.things()) {
    if (!thing.remote && ring::IsModelled(thing.noun)) partners.push_back(thing.noun);
  }
  std::vector<Deed> trades = {{kMint, "mint", "coin"}, {kMelt, "melt", "coin"}};
  for (const load::SceneThing& thing : scene_.things()) {
    const std::string& ware = thing.noun;
    if (thing.remote || std::ranges::count(ring::kWares, ware) == 0) continue;
    if (thing.holder == 0) trades.push_back({kTake, "take " + ware, ware});
    if (thing.holder != scene_.self().handle) continue;
    trades.push_back({kDrop, "drop " + ware, ware});
    for (const std::string& partner : partners)
      trades.push_back({kGive, fmt::format("give {} to {}", ware, partner), ware, partner});
  }
  return AnyOf(trades, scheduler_.random());
}

}  // namespace umwelt::sim
