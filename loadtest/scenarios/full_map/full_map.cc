#include "loadtest/scenarios/full_map/full_map.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "loadtest/bots/bot_pool.h"
#include "loadtest/scenarios/full_map/background_calls.h"
#include "loadtest/scenarios/full_map/command_picker.h"
#include "loadtest/scenarios/full_map/expected_percepts.h"
#include "loadtest/scenarios/full_map/map_coverage.h"

namespace umwelt::load {
namespace {

constexpr Millis kAdminPollStep(10);

// These outcomes are errors in any state of the world.
bool IsBotError(const v1::Order& order, v1::Outcome outcome) {
  // A walk may have been meant for a larger Place than the bot has since come to.
  if (outcome == v1::OUTCOME_BAD_SYNTAX) return !order.has_position();
  return outcome == v1::OUTCOME_UNSPECIFIED || outcome == v1::OUTCOME_UNKNOWN_VERB ||
         outcome == v1::OUTCOME_ALREADY_ANSWERED;
}

class FullMapScenario final : public Scenario, BotBehaviour {
 public:
  FullMapScenario(const LoadTarget& target, const BotAdmin& admin, const FullMapOptions& options,
                  int players)
      : options_(options),
        admin_(admin),
        random_(options.schedule.seed),
        coverage_(admin.survey(), players),
        picker_({admin.survey().topics().begin(), admin.survey().topics().end()}, random_.Next()),
        pool_(target.servers, players, *this, recorder) {
    bots_.reserve(players);
    for (int bot = 0; bot < players; ++bot)
      bots_.push_back({.expected = ExpectedPercepts(bot, recorder)});
  }

  absl::Status Join(RunObserver& observer) {
    observer.OnStep(
        fmt::format("admitting {} bots to {} Places", size(), admin_.survey().places_size()));
    std::vector<BotAccount> accounts;
    accounts.reserve(size());
    for (int bot = 0; bot < size(); ++bot) accounts.push_back(AccountOf(bot));
    const auto tokens = admin_.ProvisionAll(accounts);
    if (!tokens.ok()) return tokens.status();
    observer.OnStep("joining");
    for (int bot = 0; bot < size(); ++bot) pool_.Join(bot, (*tokens)[bot]);
    return pool_.Await("bots to join", [this] {
      return size() - std::ranges::count(bots_, Phase::kPlaying, &BotState::phase);
    });
  }

  v1::LoadReport Play(RunObserver& observer) {
    // The first sessions are shortened, so that the players do not all leave together.
    for (BotState& state : bots_) state.leaves_at = EndOfStay(random_.Fraction());
    v1::LoadReport report = Run("full-map", options_.schedule, observer);

    observer.OnStep("asking the server where the bots are");
    std::vector<std::string> names;
    names.reserve(size());
    for (int bot = 0; bot < size(); ++bot) names.push_back(AccountOf(bot).name);
    admin_.CountOccupiedPlaces(names, report);
    double occupied = 0;
    for (const v1::LoadSample& sample : report.samples()) occupied += sample.places_occupied();
    report.set_coverage(occupied / report.samples_size() / report.places());
    return report;
  }

  int size() const override { return pool_.size(); }

  void TakeTurn(int bot, Instant due) override {
    BotState& state = bots_[bot];
    if (std::exchange(state.turn_spent, false)) return;
    if (state.phase != Phase::kPlaying) {
      state.missed.push_back(due);
      return;
    }
    const BotVerb verb = options_.mix.Draw(random_);
    // A bot with no exit to take walks, and a later one takes an exit in place of its own walk.
    if (verb == BotVerb::kGo) ++moves_owed_;
    if ((verb == BotVerb::kGo || verb == BotVerb::kWalk) && moves_owed_ > 0 && Travel(bot, due)) {
      --moves_owed_;
      return;
    }
    Send(bot, picker_.Choose(verb, state.scene, coverage_.AssignedPlace(bot).extent()), due);
    if (due < state.leaves_at || !coverage_.free(bot)) return;
    state.phase = Phase::kLeaving;
    coverage_.MarkAbsent(bot);
    pool_.Leave(bot);
  }

  void Poll(Instant until) override {
    admin_calls_.Poll();
    pool_.Poll(admin_calls_.empty() ? until : std::min(until, SteadyClock::now() + kAdminPollStep));
  }

  void FillSample(v1::LoadSample& sample) const override {
    pool_.FillSample(sample, SteadyClock::now());
    sample.set_places_occupied(std::min(coverage_.occupied(), pool_.connected()));
  }

  bool AllArrived() const override {
    return pool_.waiting() == 0 && admin_calls_.empty() &&
           std::ranges::all_of(bots_, [](const BotState& state) {
             return state.phase == Phase::kPlaying && state.expected.AllArrived();
           });
  }

  void CountLosses() override {
    pool_.CountLosses();
    for (BotState& state : bots_) state.expected.CountLosses();
  }

 private:
  enum class Phase : uint8_t { kJoining, kPlaying, kLeaving };

  struct BotState {
    ExpectedPercepts expected;
    Scene scene;
    Phase phase = Phase::kJoining;
    // Its next turn has been used already, to swap Places with a neighbour.
    bool turn_spent = false;
    // It has arrived somewhere unasked, by a death, a script or a move of its shard.
    bool displaced = false;
    bool second_account = false;
    Instant leaves_at = Instant::max();
    // Turns that came while it was between characters.
    std::vector<Instant> missed;
  };

  BotAccount AccountOf(int bot) const {
    return {fmt::format("load-map-{}{}", bot, bots_[bot].second_account ? "b" : ""),
            coverage_.AssignedPlace(bot).key()};
  }

  Instant EndOfStay(double share) const {
    if (!options_.stay_seconds) return Instant::max();
    return SteadyClock::now() + Millis(std::llround(1000 * share * *options_.stay_seconds));
  }

  void Send(int bot, PickedCommand picked, Instant due) {
    const v1::Order& order = picked.command.order();
    ++(*recorder.report().mutable_verbs())[order.verb()];
    bots_[bot].expected.Sent(picked.verb, order.object().handle(), order.words());
    pool_.Send(bot, std::move(picked.command), due);
  }

  bool Travel(int bot, Instant due) {
    const std::vector<MapCoverage::Step> steps = coverage_.PlanMove(
        bot, random_, [this](int other) { return !bots_[other].turn_spent; },
        [this](const MapCoverage::Step& step) {
          return bots_[step.bot].scene.IsExitFar(step.direction);
        });
    for (const auto& [traveller, direction] : steps) {
      bots_[traveller].turn_spent = traveller != bot;
      Send(traveller, {BotVerb::kGo, MakeOrder(VerbName(BotVerb::kGo), direction)}, due);
    }
    return !steps.empty();
  }

  // Teleports the bot to its assigned Place, unless it is there.
  void PutBack(int bot) {
    bots_[bot].displaced = false;
    coverage_.MarkAbsent(bot);
    admin_calls_.Add([this, bot, account = AccountOf(bot)]() -> BackgroundCalls::Callback {
      const absl::StatusOr<std::string> place = admin_.Locate(account.name);
      const bool moves = place.ok() && *place != account.place;
      const absl::Status status =
          moves ? admin_.Teleport(account.name, account.place) : place.status();
      return [this, bot, moves, status] {
        if (!status.ok()) return ReportFailure(bot, "be put back", status);
        if (moves) recorder.report().set_teleports(recorder.report().teleports() + 1);
        coverage_.MarkPresent(bot);
      };
    });
  }

  void ReportFailure(int bot, const char* what, const absl::Status& status) {
    recorder.AddError(
        fmt::format("bot {} could not {}: {}", bot, what, std::string(status.message())));
  }

  void OnPercept(int bot, std::string_view percept, Instant /*now*/) override {
    BotState& state = bots_[bot];
    const PerceptSummary summary = state.scene.Apply(percept);
    if (state.phase != Phase::kJoining) {
      state.displaced |= !state.expected.Perceived(summary);
      if (state.displaced && coverage_.free(bot)) PutBack(bot);
    } else if (summary.type == PerceptSummary::Type::kArrival) {
      state.phase = Phase::kPlaying;
      coverage_.MarkPresent(bot);
      for (const Instant due : std::exchange(state.missed, {})) TakeTurn(bot, due);
    }
  }

  void OnResult(int bot, const PendingCommand& sent, const v1::Result& result) override {
    const v1::Order& order = sent.command.order();
    const v1::Outcome outcome = result.outcome();
    if (!sent.due) return;
    // An exit that the bot cannot see may be out of reach. It is then told that it has set off.
    const bool set_off = order.verb() == VerbName(BotVerb::kGo) && outcome == v1::OUTCOME_OK &&
                         !result.message().empty() && !bots_[bot].expected.oldest_is_met();
    if (set_off) pool_.Send(bot, MakeOrder("stop"), std::nullopt);
    const bool done = outcome == v1::OUTCOME_OK && !set_off;
    bots_[bot].expected.Answered(done && !sent.resumed);
    if (IsBotError(order, outcome)) {
      recorder.AddError(
          fmt::format("bot {} could not {}: {}", bot, order.verb(), result.message()));
    }
    if (order.verb() == VerbName(BotVerb::kTake) && outcome == v1::OUTCOME_IMPOSSIBLE) {
      picker_.MarkUntakeable(order.object().handle(), bots_[bot].scene);
    }
    if (order.verb() != VerbName(BotVerb::kGo)) return;
    if (done) recorder.report().set_moves(recorder.report().moves() + 1);
    if (outcome != v1::OUTCOME_OK && outcome != v1::OUTCOME_UNAVAILABLE) coverage_.BlockExit(bot);
    if (const std::optional<int> left_behind = coverage_.FinishMove(bot, done))
      PutBack(*left_behind);
  }

  void OnLeft(int bot) override {
    BotState& state = bots_[bot];
    state.expected.Cancel();
    state.scene = {};
    state.second_account = !state.second_account;
    state.displaced = false;
    state.phase = Phase::kJoining;
    admin_calls_.Add([this, bot, account = AccountOf(bot)]() -> BackgroundCalls::Callback {
      return [this, bot, token = admin_.Provision(account)] {
        if (!token.ok()) return ReportFailure(bot, "be replaced", token.status());
        recorder.report().set_logins(recorder.report().logins() + 1);
        bots_[bot].leaves_at = EndOfStay(1);
        pool_.Join(bot, *token);
      };
    });
  }

  const FullMapOptions& options_;
  const BotAdmin& admin_;
  Random random_;
  MapCoverage coverage_;
  CommandPicker picker_;
  std::vector<BotState> bots_;
  BotPool pool_;
  BackgroundCalls admin_calls_;
  int64_t moves_owed_ = 0;
};

}  // namespace

absl::StatusOr<v1::LoadReport> RunFullMap(const LoadTarget& target, const FullMapOptions& options,
                                          RunObserver& observer) {
  const absl::StatusOr<BotAdmin> admin = BotAdmin::Open(target);
  if (!admin.ok()) return admin.status();
  const int players = options.players.value_or(admin->survey().places_size());
  if (absl::Status status = AllowConnections(players); !status.ok()) return status;
  FullMapScenario scenario(target, *admin, options, players);
  if (absl::Status status = scenario.Join(observer); !status.ok()) return status;
  return scenario.Play(observer);
}

}  // namespace umwelt::load
