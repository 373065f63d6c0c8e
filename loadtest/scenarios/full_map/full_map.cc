#include "loadtest/swarm/full_map.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "loadtest/swarm/chores.h"
#include "loadtest/swarm/command_picker.h"
#include "loadtest/swarm/cover.h"
#include "loadtest/swarm/expected_percepts.h"
#include "loadtest/swarm/swarm.h"

namespace umwelt::load {
namespace {

constexpr Millis kChoreStep(10);

// No state of the world explains these.
bool IsBlunder(const v1::Order& order, v1::Outcome outcome) {
  // A walk may have been meant for a larger Place than the bot has since come to.
  if (outcome == v1::OUTCOME_BAD_SYNTAX) return !order.has_position();
  return outcome == v1::OUTCOME_UNSPECIFIED || outcome == v1::OUTCOME_UNKNOWN_VERB ||
         outcome == v1::OUTCOME_ALREADY_ANSWERED;
}

class Roamers final : public Scenario, Swarm::Mind {
 public:
  Roamers(const Target& target, const BotAdmin& admin, const FullMapOptions& options, int players)
      : options_(options),
        admin_(admin),
        random_(options.pace.seed),
        cover_(admin.survey(), players),
        picker_({admin.survey().topics().begin(), admin.survey().topics().end()}, random_.Next()),
        swarm_(target.servers, players, *this, recorder_) {
    roamers_.reserve(players);
    for (int bot = 0; bot < players; ++bot)
      roamers_.push_back({.expected = ExpectedPercepts(bot, recorder_)});
  }

  absl::Status Join(Spectator& spectator) {
    spectator.OnStep(
        fmt::format("admitting {} bots to {} Places", size(), admin_.survey().places_size()));
    std::vector<Booking> bookings;
    bookings.reserve(size());
    for (int bot = 0; bot < size(); ++bot) bookings.push_back(BookingOf(bot));
    const auto tokens = admin_.AdmitAll(bookings);
    if (!tokens.ok()) return tokens.status();
    spectator.OnStep("joining");
    for (int bot = 0; bot < size(); ++bot) swarm_.Join(bot, (*tokens)[bot]);
    return swarm_.Await("bots to join", [this] {
      return size() - std::ranges::count(roamers_, Phase::kPlaying, &Roamer::phase);
    });
  }

  v1::LoadReport Run(Spectator& spectator) {
    // The first stays are cut short, so that the players do not all leave together.
    for (Roamer& roamer : roamers_) roamer.leaves = EndOfStay(random_.Fraction());
    Conduct(*this, options_.pace, spectator, recorder_);
    swarm_.WriteOff();
    for (Roamer& roamer : roamers_) roamer.expected.WriteOff();
    v1::LoadReport report = recorder_.Finish();
    report.set_scenario("full-map");

    spectator.OnStep("asking the server where the bots are");
    std::vector<std::string> names;
    names.reserve(size());
    for (int bot = 0; bot < size(); ++bot) names.push_back(BookingOf(bot).name);
    admin_.TakeCensus(names, report);
    double occupied = 0;
    for (const v1::LoadSample& sample : report.samples()) occupied += sample.places_occupied();
    report.set_coverage(occupied / report.samples_size() / report.places());
    return report;
  }

  int size() const override { return swarm_.size(); }

  void TakeTurn(int bot, Instant due) override {
    Roamer& roamer = roamers_[bot];
    if (std::exchange(roamer.ahead, false)) return;
    if (roamer.phase != Phase::kPlaying) {
      roamer.missed.push_back(due);
      return;
    }
    const Deed deed = options_.mix.Draw(random_);
    if (deed == Deed::kGo && Travel(bot, due)) return;
    Act(bot, picker_.Choose(deed, roamer.outlook, cover_.PostOf(bot).extent()), due);
    if (due < roamer.leaves || !cover_.free(bot)) return;
    roamer.phase = Phase::kLeaving;
    cover_.Absent(bot);
    swarm_.Leave(bot);
  }

  void Poll(Instant until) override {
    chores_.Tend();
    swarm_.Poll(chores_.empty() ? until : std::min(until, SteadyClock::now() + kChoreStep));
  }

  void Describe(v1::LoadSample& sample) const override {
    swarm_.Describe(sample);
    sample.set_places_occupied(std::min(cover_.occupied(), swarm_.connected()));
  }

  bool Settled() const override {
    return swarm_.waiting() == 0 && chores_.empty() &&
           std::ranges::all_of(roamers_, [](const Roamer& roamer) {
             return roamer.phase == Phase::kPlaying && roamer.expected.Settled();
           });
  }

 private:
  enum class Phase : uint8_t { kJoining, kPlaying, kLeaving };

  struct Roamer {
    ExpectedPercepts expected;
    Outlook outlook;
    Phase phase = Phase::kJoining;
    // Its next turn is spent already, on coming the other way for a neighbour.
    bool ahead = false;
    // It has arrived somewhere unasked, by a death, a script or a move of its shard.
    bool astray = false;
    // Which of the post's two characters it is.
    bool relief = false;
    Instant leaves = Instant::max();
    // Turns that came while it was between characters.
    std::vector<Instant> missed;
  };

  Booking BookingOf(int bot) const {
    return {fmt::format("load-map-{}{}", bot, roamers_[bot].relief ? "b" : ""),
            cover_.PostOf(bot).key()};
  }

  Instant EndOfStay(double share) const {
    if (!options_.stay_seconds) return Instant::max();
    return SteadyClock::now() + Millis(std::llround(1000 * share * *options_.stay_seconds));
  }

  void Act(int bot, Whim whim, Instant due) {
    const v1::Order& order = whim.command.order();
    ++(*recorder_.report().mutable_verbs())[order.verb()];
    roamers_[bot].expected.Sent(whim.deed, order.object().handle(), order.words());
    swarm_.Send(bot, std::move(whim.command), due);
  }

  bool Travel(int bot, Instant due) {
    const std::vector<Cover::Step> steps =
        cover_.Depart(bot, random_, [this](int other) { return !roamers_[other].ahead; });
    for (const auto& [traveller, direction] : steps) {
      roamers_[traveller].ahead = traveller != bot;
      Act(traveller, {Deed::kGo, Order(VerbOf(Deed::kGo), direction)}, due);
    }
    return !steps.empty();
  }

  // Has an operator's call put the bot at its post, unless it is there.
  void Restore(int bot) {
    roamers_[bot].astray = false;
    cover_.Absent(bot);
    chores_.Add([this, bot, booking = BookingOf(bot)]() -> Chores::Sequel {
      const absl::StatusOr<std::string> place = admin_.Locate(booking.name);
      const bool moves = place.ok() && *place != booking.place;
      const absl::Status status =
          moves ? admin_.Teleport(booking.name, booking.place) : place.status();
      return [this, bot, moves, status] {
        if (!status.ok()) return Complain(bot, "be put back", status);
        if (moves) recorder_.report().set_teleports(recorder_.report().teleports() + 1);
        cover_.Return(bot);
      };
    });
  }

  void Complain(int bot, const char* what, const absl::Status& status) {
    recorder_.Err(fmt::format("bot {} could not {}: {}", bot, what, std::string(status.message())));
  }

  void OnPercept(int bot, const Fields& percept, Instant /*now*/) override {
    Roamer& roamer = roamers_[bot];
    const Sign sign = roamer.outlook.Read(percept.bytes());
    if (roamer.phase != Phase::kJoining) {
      roamer.astray |= !roamer.expected.Notice(sign);
      if (roamer.astray && cover_.free(bot)) Restore(bot);
    } else if (sign.sort == Sign::Sort::kArrival) {
      roamer.phase = Phase::kPlaying;
      cover_.Return(bot);
      for (const Instant due : std::exchange(roamer.missed, {})) TakeTurn(bot, due);
    }
  }

  void OnResult(int bot, const Request& request, const v1::Result& result) override {
    const v1::Order& order = request.command.order();
    const v1::Outcome outcome = result.outcome();
    const bool done = outcome == v1::OUTCOME_OK;
    roamers_[bot].expected.Answered(done && !request.resumed);
    if (IsBlunder(order, outcome)) {
      recorder_.Err(fmt::format("bot {} could not {}: {}", bot, order.verb(), result.message()));
    }
    if (order.verb() == VerbOf(Deed::kTake) && outcome == v1::OUTCOME_IMPOSSIBLE) {
      picker_.Shun(order.object().handle(), roamers_[bot].outlook);
    }
    if (order.verb() != VerbOf(Deed::kGo)) return;
    if (done) recorder_.report().set_moves(recorder_.report().moves() + 1);
    if (!done && outcome != v1::OUTCOME_UNAVAILABLE) cover_.Bar(bot);
    if (const std::optional<int> left_behind = cover_.Conclude(bot, done)) Restore(*left_behind);
  }

  void OnLeft(int bot) override {
    Roamer& roamer = roamers_[bot];
    roamer.expected.Excuse();
    roamer.outlook = {};
    roamer.relief = !roamer.relief;
    roamer.astray = false;
    roamer.phase = Phase::kJoining;
    chores_.Add([this, bot, booking = BookingOf(bot)]() -> Chores::Sequel {
      return [this, bot, token = admin_.Admit(booking)] {
        if (!token.ok()) return Complain(bot, "be replaced", token.status());
        recorder_.report().set_logins(recorder_.report().logins() + 1);
        roamers_[bot].leaves = EndOfStay(1);
        swarm_.Join(bot, *token);
      };
    });
  }

  const FullMapOptions& options_;
  const BotAdmin& admin_;
  Random random_;
  Recorder recorder_;
  Cover cover_;
  CommandPicker picker_;
  std::vector<Roamer> roamers_;
  Swarm swarm_;
  Chores chores_;
};

}  // namespace

absl::StatusOr<v1::LoadReport> RunFullMap(const Target& target, const FullMapOptions& options,
                                          Spectator& spectator) {
  const absl::StatusOr<BotAdmin> admin = BotAdmin::Open(target);
  if (!admin.ok()) return admin.status();
  const int players = options.players.value_or(admin->survey().places_size());
  if (absl::Status status = AllowConnections(players); !status.ok()) return status;
  Roamers roamers(target, *admin, options, players);
  if (absl::Status status = roamers.Join(spectator); !status.ok()) return status;
  return roamers.Run(spectator);
}

}  // namespace umwelt::load
