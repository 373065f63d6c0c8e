#include "loadtest/scenarios/crowd/crowd.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "loadtest/bots/bot_pool.h"
#include "loadtest/bots/encoded_fields.h"
#include "loadtest/bots/scene.h"
#include "loadtest/scenarios/crowd/delivery_checker.h"
#include "loadtest/scenarios/crowd/listener_setup.h"

namespace umwelt::load {
namespace {

using Rooms = std::vector<const v1::PlaceSurvey*>;

// A lasting sound that is loud enough to dazzle is received at about 1.
bool IsLoud(const v1::Impression& impression) {
  return impression.medium() == "sound" && impression.strength() >= v1::STRENGTH_MEDIUM;
}

class CrowdScenario final : public Scenario, BotBehaviour {
 public:
  CrowdScenario(std::vector<Endpoint> servers, const CrowdOptions& options)
      : options_(options),
        deliveries_(options.players, options.room_size, recorder),
        states_(options.players),
        pool_(std::move(servers), options.players, *this, recorder) {}

  void ExpectNoResults() { pool_.ExpectNoResults(); }

  absl::Status Join(const std::vector<std::string>& tokens) {
    for (int bot = 0; bot < size(); ++bot) pool_.Join(bot, tokens[bot]);
    return pool_.Await("bots to join", [this] {
      return std::ranges::count(states_, false, &SetupState::has_view);
    });
  }

  // Walks the bots to their positions, and only then sets their senses.
  absl::Status PlaceListeners(const Rooms& rooms) {
    const std::vector<ListenerSetup> setups = SetupsFor(rooms);
    deliveries_.SetHearing([&](int a, int b) {
      const Hearing hearing = HearingOf(setups[a], setups[b]);
      return hearing == Hearing::kWhole && states_[a].in_noise ? Hearing::kFaint : hearing;
    });
    for (int bot = 0; bot < size(); ++bot) {
      if (!options_.varied && IsWithinNearRange(rooms[bot / options_.room_size]->extent()))
        continue;
      v1::Command walk = MakeOrder("walk");
      *walk.mutable_order()->mutable_position() = setups[bot].position;
      for (const char* line : {"open eyes", "open ears", "focus"}) SendText(bot, line);
      pool_.Send(bot, std::move(walk), std::nullopt);
    }
    absl::Status status = pool_.Await("bots to stop walking", [this] {
      return pool_.waiting() + std::ranges::count(states_, true, &SetupState::walking);
    });
    if (!status.ok()) return status;
    for (int bot = 0; bot < size(); ++bot) {
      for (const std::string& line : setups[bot].commands) SendText(bot, line);
      // Its result follows every percept that the other bots' arrival has caused.
      SendText(bot, "inventory");
    }
    return pool_.Await("commands to be answered", [this] { return pool_.waiting(); });
  }

  int size() const override { return pool_.size(); }
  void TakeTurn(int bot, Instant due) override {
    talking_ = true;
    pool_.Send(bot, MakeOrder("say", deliveries_.Say(bot, due)), due);
  }
  void Poll(Instant until) override { pool_.Poll(until); }
  void FillSample(v1::LoadSample& sample) const override {
    pool_.FillSample(sample, SteadyClock::now());
  }
  bool AllArrived() const override { return pool_.waiting() == 0 && deliveries_.AllArrived(); }
  void CountLosses() override {
    pool_.CountLosses();
    deliveries_.CountLosses();
  }

 private:
  struct SetupState {
    bool has_view = false;
    bool walking = false;
    // The survey knows only a Place's own noise, and not what things make or relay there.
    bool in_noise = false;
  };

  std::vector<ListenerSetup> SetupsFor(const Rooms& rooms) const {
    Random random(options_.schedule.seed);
    std::vector<ListenerSetup> setups;
    for (int bot = 0; bot < size(); ++bot) {
      const v1::Point& extent = rooms[bot / options_.room_size]->extent();
      const double power = options_.kinds[bot % options_.kinds.size()].hearing;
      setups.push_back(options_.varied ? VariedListener(extent, bot, power, random)
                                       : CloseListener(extent, random));
    }
    return setups;
  }

  void SendText(int bot, const std::string& line) {
    v1::Command command;
    command.set_text(line);
    pool_.Send(bot, std::move(command), std::nullopt);
  }

  // A crowd keeps no Scene, which in a room of thousands would take gigabytes.
  void OnPercept(int bot, std::string_view encoded, Instant now) override {
    if (talking_) {
      ForEachField(encoded, [&](const EncodedField& field) {
        if (field.number != v1::Percept::kEventFieldNumber) return;
        const EventFields event = ReadEvent(field.bytes);
        if (event.verb != "say" || event.relayed) return;
        deliveries_.Hear(bot, event.words, now, event.recalled);
      });
      return;
    }
    const auto percept = Decode<v1::Percept>(encoded);
    const v1::View& view = percept.view();
    states_[bot].has_view |= view.last();
    states_[bot].in_noise |=
        std::ranges::any_of(view.place().ambience(), IsLoud) ||
        std::ranges::any_of(view.sensations(), IsLoud, &v1::Sensation::impression);
    for (const v1::Thing& thing : view.things()) NoteThing(bot, thing);
    NoteThing(bot, percept.changed());
  }

  void NoteThing(int bot, const v1::Thing& thing) {
    if (thing.self()) states_[bot].walking = thing.motion().end_ms() != 0;
    states_[bot].in_noise |= std::ranges::any_of(thing.impressions(), IsLoud);
  }

  void OnResult(int bot, const PendingCommand& sent, const v1::Result& result) override {
    if (result.outcome() == v1::OUTCOME_OK || !sent.command.has_order()) return;
    recorder.AddError(
        fmt::format("bot {} could not {}: {}", bot, sent.command.order().verb(), result.message()));
  }

  const CrowdOptions& options_;
  DeliveryChecker deliveries_;
  std::vector<SetupState> states_;
  bool talking_ = false;
  BotPool pool_;
};

// Quiet Places. A close crowd prefers small ones, where it need not walk, and a varied crowd large.
absl::StatusOr<Rooms> ChooseRooms(const v1::SurveyResponse& survey, const CrowdOptions& options) {
  Rooms rooms;
  for (const v1::PlaceSurvey& place : survey.places()) {
    if (!place.noisy()) rooms.push_back(&place);
  }
  if (std::ssize(rooms) < options.rooms()) {
    return absl::FailedPreconditionError(
        fmt::format("{} players in rooms of {} need {} quiet Places, and the world has {}; ask for "
                    "fewer players or for larger rooms",
                    options.players, options.room_size, options.rooms(), rooms.size()));
  }
  std::ranges::stable_partition(rooms, [&](const v1::PlaceSurvey* room) {
    return IsWithinNearRange(room->extent()) != options.varied;
  });
  rooms.resize(options.rooms());
  return rooms;
}

}  // namespace

absl::StatusOr<v1::LoadReport> RunCrowd(const LoadTarget& target, const CrowdOptions& options,
                                        RunObserver& observer) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  const absl::StatusOr<BotAdmin> admin = BotAdmin::Open(target);
  if (!admin.ok()) return admin.status();
  const absl::StatusOr<Rooms> rooms = ChooseRooms(admin->survey(), options);
  if (!rooms.ok()) return rooms.status();

  observer.OnStep(fmt::format("admitting {} bots to {} Places", options.players, rooms->size()));
  std::vector<BotAccount> accounts;
  std::vector<std::string> names;
  for (int bot = 0; bot < options.players; ++bot) {
    names.push_back(fmt::format("load-{}-{}", options.varied ? "varied" : "crowd", bot));
    accounts.push_back({names.back(), (*rooms)[bot / options.room_size]->key(),
                        options.kinds[bot % options.kinds.size()].kind});
  }
  const auto tokens = admin->ProvisionAll(accounts);
  if (!tokens.ok()) return tokens.status();

  observer.OnStep("joining");
  CrowdScenario crowd(target.servers, options);
  if (absl::Status status = crowd.Join(*tokens); !status.ok()) return status;
  if (absl::Status status = crowd.PlaceListeners(*rooms); !status.ok()) return status;
  v1::LoadReport report = crowd.Run("crowd", options.schedule, observer);
  admin->CountOccupiedPlaces(names, report);
  return report;
}

absl::StatusOr<v1::LoadReport> RunBareCrowd(const Endpoint& server, const CrowdOptions& options,
                                            RunObserver& observer) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  std::vector<std::string> tokens;
  tokens.reserve(options.players);
  for (int bot = 0; bot < options.players; ++bot) {
    tokens.push_back(std::to_string(bot / options.room_size));
  }
  CrowdScenario crowd({server}, options);
  crowd.ExpectNoResults();
  if (absl::Status status = crowd.Join(tokens); !status.ok()) return status;
  return crowd.Run("crowd", options.schedule, observer);
}

}  // namespace umwelt::load
