#include "loadtest/scenarios/field/field.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "loadtest/bots/bot_pool.h"
#include "loadtest/scenarios/field/turn_checker.h"

namespace umwelt::load {
namespace {

constexpr Millis kTurnSweepInterval(100);
constexpr double kLeastTurnDegrees = 45;
// A bot tries this many headings for one that is clear for a second's walk.
constexpr int kHeadingTries = 8;
constexpr double kLookAheadMetres = 1.5;

class FieldScenario final : public Scenario, BotBehaviour {
 public:
  FieldScenario(std::vector<Endpoint> servers, const FieldOptions& options, const v1::Point& extent)
      : options_(options),
        random_(options.schedule.seed),
        checker_(options.players, extent, options.schedule.timeout, recorder),
        headings_(options.players),
        pool_(std::move(servers), options.players, *this, recorder) {
    pool_.AskForCompactMotion();
  }

  absl::Status Join(const std::vector<std::string>& tokens) {
    for (int bot = 0; bot < size(); ++bot) pool_.Join(bot, tokens[bot]);
    absl::Status status = pool_.Await("bots to join", [this] {
      int without_view = 0;
      for (int bot = 0; bot < size(); ++bot) without_view += checker_.scene(bot).has_view() ? 0 : 1;
      return without_view;
    });
    if (!status.ok()) return status;
    // Its result follows the percepts that the other bots' arrival has caused.
    for (int bot = 0; bot < size(); ++bot) pool_.Send(bot, MakeOrder("inventory"), std::nullopt);
    return pool_.Await("commands to be answered", [this] { return pool_.waiting(); });
  }

  int size() const override { return pool_.size(); }

  void TakeTurn(int bot, Instant due) override {
    if (options_.standing) return;
    headings_[bot] = NextHeading(bot);
    v1::Steer steer;
    steer.set_number(checker_.Steer(bot, due, SteadyClock::now()));
    steer.set_heading(static_cast<float>(headings_[bot]));
    steer.set_pace(1);
    pool_.Steer(bot, std::move(steer));
  }

  void Poll(Instant until) override {
    pool_.Poll(std::min(until, next_sweep_));
    const Instant now = SteadyClock::now();
    if (now < next_sweep_) return;
    checker_.Sweep(now);
    next_sweep_ = now + kTurnSweepInterval;
  }

  void FillSample(v1::LoadSample& sample) const override { sample.set_waiting(checker_.waiting()); }
  bool AllArrived() const override { return checker_.AllArrived(); }
  void CountLosses() override { checker_.CountLosses(SteadyClock::now()); }

 private:
  double NextHeading(int bot) {
    const Vec here = checker_.scene(bot).own().At(checker_.clock_ms());
    const auto is_clear = [&](Vec step) {
      return checker_.walls().MayBeOpen(here + (step * 0.5)) &&
             checker_.walls().MayBeOpen(here + step);
    };
    for (int tries = 1;; ++tries) {
      const double turn = random_.Between(kLeastTurnDegrees, 360 - kLeastTurnDegrees);
      const double heading = std::fmod(headings_[bot] + turn, 360);
      if (tries == kHeadingTries || is_clear(Heading(heading) * kLookAheadMetres)) return heading;
    }
  }

  void OnPercept(int bot, std::string_view percept, Instant now) override {
    checker_.Perceive(bot, percept, now);
  }
  void OnResult(int /*bot*/, const PendingCommand& /*sent*/,
                const v1::Result& /*result*/) override {}

  const FieldOptions& options_;
  Random random_;
  TurnChecker checker_;
  std::vector<double> headings_;
  Instant next_sweep_ = SteadyClock::now();
  BotPool pool_;
};

absl::StatusOr<const v1::PlaceSurvey*> ChooseField(const v1::SurveyResponse& survey,
                                                   const std::string& key) {
  const auto& places = survey.places();
  const auto area = [](const v1::PlaceSurvey& place) {
    return place.extent().x() * place.extent().y();
  };
  const auto found = key.empty() ? std::ranges::max_element(places, {}, area)
                                 : std::ranges::find(places, key, &v1::PlaceSurvey::key);
  if (found != places.end()) return &*found;
  return absl::NotFoundError(
      fmt::format("the world has no Place \"{}\"; leave out --place to use the largest", key));
}

}  // namespace

absl::StatusOr<v1::LoadReport> RunField(const LoadTarget& target, const FieldOptions& options,
                                        RunObserver& observer) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  const absl::StatusOr<BotAdmin> admin = BotAdmin::Open(target);
  if (!admin.ok()) return admin.status();
  const auto place = ChooseField(admin->survey(), options.place);
  if (!place.ok()) return place.status();

  observer.OnStep(fmt::format("admitting {} bots to {}", options.players, (*place)->key()));
  std::vector<BotAccount> accounts;
  std::vector<std::string> names;
  for (int bot = 0; bot < options.players; ++bot) {
    names.push_back(fmt::format("load-field-{}", bot));
    accounts.push_back({.name = names.back(), .place = (*place)->key()});
  }
  const auto tokens = admin->ProvisionAll(accounts);
  if (!tokens.ok()) return tokens.status();

  observer.OnStep("joining");
  FieldScenario field(target.servers, options, (*place)->extent());
  observer.OnJoining();
  if (absl::Status status = field.Join(*tokens); !status.ok()) return status;
  observer.OnJoined();
  v1::LoadReport report = field.Run("field", options.schedule, observer);
  admin->CountOccupiedPlaces(names, report);
  return report;
}

}  // namespace umwelt::load
