#include "loadtest/swarm/crowd.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "loadtest/swarm/stance.h"
#include "loadtest/swarm/swarm.h"
#include "loadtest/swarm/talk.h"

namespace umwelt::load {
namespace {

using Rooms = std::vector<const v1::PlaceSurvey*>;

// A lasting sound that is loud enough to dazzle is received at about 1.
bool IsDin(const v1::Impression& impression) {
  return impression.medium() == "sound" && impression.strength() >= v1::STRENGTH_MEDIUM;
}

class Talkers final : public Scenario, Swarm::Mind {
 public:
  Talkers(std::vector<Endpoint> servers, const CrowdOptions& options)
      : options_(options),
        talk_(options.players, options.room_size, recorder_),
        arrivals_(options.players),
        swarm_(std::move(servers), options.players, *this, recorder_) {}

  void ExpectNoResults() { swarm_.ExpectNoResults(); }

  absl::Status Join(const std::vector<std::string>& tokens) {
    for (int bot = 0; bot < size(); ++bot) swarm_.Join(bot, tokens[bot]);
    return swarm_.Await("bots to join", [this] {
      return std::ranges::count(arrivals_, false, &Arrival::has_view);
    });
  }

  // Walks them to their spots, and only then sets their senses.
  absl::Status Arrange(const Rooms& rooms) {
    const std::vector<Stance> stances = StancesIn(rooms);
    talk_.SetHearing([&](int a, int b) {
      const Hearing hearing = HearingOf(stances[a], stances[b]);
      return hearing == Hearing::kWhole && arrivals_[a].in_din ? Hearing::kFaint : hearing;
    });
    for (int bot = 0; bot < size(); ++bot) {
      if (!options_.varied && IsSnug(rooms[bot / options_.room_size]->extent())) continue;
      v1::Command walk = Order("walk");
      *walk.mutable_order()->mutable_position() = stances[bot].spot;
      for (const char* line : {"open eyes", "open ears", "focus"}) Type(bot, line);
      swarm_.Send(bot, std::move(walk), std::nullopt);
    }
    absl::Status status = swarm_.Await("bots to stop walking", [this] {
      return swarm_.waiting() + std::ranges::count(arrivals_, true, &Arrival::walking);
    });
    if (!status.ok()) return status;
    for (int bot = 0; bot < size(); ++bot) {
      for (const std::string& line : stances[bot].commands) Type(bot, line);
      // Its result comes behind all that the others' arrival has caused.
      Type(bot, "inventory");
    }
    return swarm_.Await("commands to be answered", [this] { return swarm_.waiting(); });
  }

  v1::LoadReport Run(Spectator& spectator) {
    talking_ = true;
    Conduct(*this, options_.pace, spectator, recorder_);
    swarm_.WriteOff();
    talk_.WriteOff();
    recorder_.report().set_scenario("crowd");
    return recorder_.Finish();
  }

  int size() const override { return swarm_.size(); }
  void TakeTurn(int bot, Instant due) override {
    swarm_.Send(bot, Order("say", talk_.Say(bot, due)), due);
  }
  void Poll(Instant until) override { swarm_.Poll(until); }
  void Describe(v1::LoadSample& sample) const override { swarm_.Describe(sample); }
  bool Settled() const override { return swarm_.waiting() == 0 && talk_.Settled(); }

 private:
  struct Arrival {
    bool has_view = false;
    bool walking = false;
    // The survey knows only a Place's own noise, and not what things make or relay there.
    bool in_din = false;
  };

  std::vector<Stance> StancesIn(const Rooms& rooms) const {
    Random random(options_.pace.seed);
    std::vector<Stance> stances;
    for (int bot = 0; bot < size(); ++bot) {
      const v1::Point& extent = rooms[bot / options_.room_size]->extent();
      const double power = options_.breeds[bot % options_.breeds.size()].hearing;
      stances.push_back(options_.varied ? VariedStance(extent, bot, power, random)
                                        : CloseStance(extent, random));
    }
    return stances;
  }

  void Type(int bot, const std::string& line) {
    v1::Command command;
    command.set_text(line);
    swarm_.Send(bot, std::move(command), std::nullopt);
  }

  void OnPercept(int bot, const Fields& percept, Instant now) override {
    for (Fields field(percept.bytes()); field.Next();) {
      if (talking_) {
        if (field.number() == v1::Percept::kEventFieldNumber) Overhear(bot, field.bytes(), now);
      } else if (field.number() == v1::Percept::kViewFieldNumber) {
        const auto view = field.As<v1::View>();
        arrivals_[bot].has_view |= view.last();
        arrivals_[bot].in_din |=
            std::ranges::any_of(view.place().ambience(), IsDin) ||
            std::ranges::any_of(view.sensations(), IsDin, &v1::Sensation::impression);
        for (const v1::Thing& thing : view.things()) Notice(bot, thing);
      } else if (field.number() == v1::Percept::kChangedFieldNumber) {
        Notice(bot, field.As<v1::Thing>());
      }
    }
  }

  void Notice(int bot, const v1::Thing& thing) {
    if (thing.self()) arrivals_[bot].walking = thing.motion().end_ms() != 0;
    arrivals_[bot].in_din |= std::ranges::any_of(thing.impressions(), IsDin);
  }

  void Overhear(int bot, std::string_view event, Instant now) {
    std::string_view verb;
    std::string_view words;
    bool recalled = false;
    for (Fields field(event); field.Next();) {
      if (field.number() == v1::Event::kVerbFieldNumber) verb = field.bytes();
      if (field.number() == v1::Event::kWordsFieldNumber) words = field.bytes();
      if (field.number() == v1::Event::kRecalledFieldNumber) recalled = true;
      if (field.number() == v1::Event::kThroughFieldNumber) return;
    }
    if (verb == "say") talk_.Hear(bot, words, now, recalled);
  }

  void OnResult(int bot, const Request& request, const v1::Result& result) override {
    if (result.outcome() == v1::OUTCOME_OK || !request.command.has_order()) return;
    recorder_.Err(fmt::format("bot {} could not {}: {}", bot, request.command.order().verb(),
                              result.message()));
  }

  const CrowdOptions& options_;
  Recorder recorder_;
  Talk talk_;
  std::vector<Arrival> arrivals_;
  bool talking_ = false;
  Swarm swarm_;
};

// Quiet Places. Those come first in which a crowd can be what is asked of it with least walking.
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
  std::ranges::stable_partition(
      rooms, [&](const v1::PlaceSurvey* room) { return IsSnug(room->extent()) != options.varied; });
  rooms.resize(options.rooms());
  return rooms;
}

}  // namespace

absl::StatusOr<v1::LoadReport> RunCrowd(const Target& target, const CrowdOptions& options,
                                        Spectator& spectator) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  const absl::StatusOr<BotAdmin> admin = BotAdmin::Open(target);
  if (!admin.ok()) return admin.status();
  const absl::StatusOr<Rooms> rooms = ChooseRooms(admin->survey(), options);
  if (!rooms.ok()) return rooms.status();

  spectator.OnStep(fmt::format("admitting {} bots to {} Places", options.players, rooms->size()));
  std::vector<Booking> bookings;
  std::vector<std::string> names;
  for (int bot = 0; bot < options.players; ++bot) {
    names.push_back(fmt::format("load-{}-{}", options.varied ? "varied" : "crowd", bot));
    bookings.push_back({names.back(), (*rooms)[bot / options.room_size]->key(),
                        options.breeds[bot % options.breeds.size()].kind});
  }
  const auto tokens = admin->AdmitAll(bookings);
  if (!tokens.ok()) return tokens.status();

  spectator.OnStep("joining");
  Talkers talkers(target.servers, options);
  if (absl::Status status = talkers.Join(*tokens); !status.ok()) return status;
  if (absl::Status status = talkers.Arrange(*rooms); !status.ok()) return status;
  v1::LoadReport report = talkers.Run(spectator);
  admin->TakeCensus(names, report);
  return report;
}

absl::StatusOr<v1::LoadReport> RunBareCrowd(const Endpoint& server, const CrowdOptions& options,
                                            Spectator& spectator) {
  if (absl::Status status = AllowConnections(options.players); !status.ok()) return status;
  std::vector<std::string> tokens;
  tokens.reserve(options.players);
  for (int bot = 0; bot < options.players; ++bot) {
    tokens.push_back(std::to_string(bot / options.room_size));
  }
  Talkers talkers({server}, options);
  talkers.ExpectNoResults();
  if (absl::Status status = talkers.Join(tokens); !status.ok()) return status;
  return talkers.Run(spectator);
}

}  // namespace umwelt::load
