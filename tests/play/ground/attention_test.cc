#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/percepts/motion_budget.h"
#include "actors/rules/place/stimuli/stimuli_dispatcher.h"
#include "tests/play/perception/staging.h"

namespace umwelt {
namespace {

using std::chrono::seconds;

constexpr const char* kClutter =
    "coin: {is: item, mass: 1 g}, cow: {is: creature}, urn: {}, ruby: {is: item, visibility: 0.5}";

TEST(FiniteAttention, ASceneHoldsTheBestReceived) {
  Stage world({{"Ann", 0, 0, "scene_limit: 4"}}, "pebble: {visibility: 0.12}, beacon: {glow: 50}",
              "size: [200, 20], population: [{kind: pebble, count: 10, at: [2, 0]}, "
              "{kind: beacon, at: [80, 0]}]");
  world[0]("look");
  EXPECT_EQ(CountInScene(world[0], "beacon"), 1);
  EXPECT_EQ(CountInScene(world[0], "pebble"), 3);
  EXPECT_TRUE(world[0].percepts.back().view().full());
}

class FullScene : public testing::Test {
 protected:
  FullScene()
      : world_({{"Ann", 0, 0, "scene_limit: 2", "coin, coin, coin"},
                {"Bob", 9, 0},
                {"Cleo", -9, 0, "stranger: true"}},
               kClutter,
               "size: [30, 30], population: [{kind: cow, count: 4, at: [1, 0]}, "
               "{kind: urn, count: 4, at: [0, 1]}, {kind: ruby, at: [0, -9]}]"),
        ann_(world_[0]) {}

  Stage world_;
  Guest& ann_;
};

TEST_F(FullScene, AlwaysHasWhatIsCarriedFocusedOnOrActingOnTheObserver) {
  EXPECT_EQ(CountInScene(ann_, "coin"), 3);
  EXPECT_EQ(ann_.scene.size(), 1 + 3 + 2 + 2);
  EXPECT_FALSE(ann_.Find("Bob") || ann_.Find("ruby"));

  world_[1]("threaten ann");
  ASSERT_TRUE(ann_.Find("Bob"));
  EXPECT_EQ(EventsWithVerb(ann_, "threaten").at(0).subject().handle(), ann_.Find("Bob")->handle());
  world_.Wait(seconds(11));
  world_[2]("emote waves");
  ann_("focus ruby");
  ann_("examine cow");
  EXPECT_TRUE(ann_.Find("ruby"));
  ann_("focus");
  EXPECT_FALSE(ann_.Find("ruby") || ann_.Find("Bob"));
}

TEST_F(FullScene, SpeechFromOutsideItIsHeardAndByNameIfKnown) {
  world_[1]("say Hello");
  world_[2]("say Good day");
  const std::vector<v1::Event> heard = EventsWithVerb(ann_, "say");
  ASSERT_EQ(heard.size(), 2);
  EXPECT_EQ(heard[0].subject().name() + ": " + heard[0].words(), "Bob: Hello");
  EXPECT_EQ(heard[1].subject().name() + ": " + heard[1].words(), ": Good day");
  EXPECT_EQ(heard[0].subject().handle(), 0);
  EXPECT_FALSE(ann_.Find("Bob"));
}

TEST(FiniteAttention, AHeapHidesNoCreatureAndNoNameAndIsTakenWhole) {
  Stage world({{"Ann", 0, 0}}, kClutter,
              "size: [80, 20], population: [{kind: coin, count: 900, at: [0, 0]}, "
              "{kind: ruby, at: [5, 0]}, {kind: cow, at: [30, 0]}]");
  Guest& ann = world[0];
  EXPECT_EQ(CountInScene(ann, "coin"), 200);
  EXPECT_TRUE(ann.Find("cow"));
  EXPECT_FALSE(ann.Find("ruby"));
  ann("examine ruby");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  ann("take all coins");
  EXPECT_EQ(std::ranges::count(world.Contents("start"), "Ann/coin"), 900);
}

TEST(FiniteAttention, IsNotUsedUpByWhatAWallHides) {
  const std::string open(31, '.');
  Stage world({{"Ann", -14, -1, "scene_limit: 2"}, {"Bob", 1, 1}}, kClutter,
              GroundKey({open, std::string(31, '#'), open}) +
                  "height: 30, population: [{kind: coin, count: 60, at: [-14, 1]}, "
                  "{kind: cow, count: 150, at: [-14, 1]}, {kind: urn, at: [10, -1]}]",
              "terrains: {wall: {passes: {sound: 0.67}}}");
  EXPECT_TRUE(world[0].Find("urn"));
  // Were the scene full, this would be too faint. Missing it would tell Ann of the hidden herd.
  world[1]("say Hello");
  EXPECT_LT(Why(world, "Ann", "Bob", "sound").reception(), 0.03);
  EXPECT_EQ(EventsWithVerb(world[0], "say").size(), 1);
}

// Each kind is placed once, and shows its noun however faintly it is seen.
class Meadow {
 public:
  static constexpr size_t kLimit = 12;

  explicit Meadow(uint64_t seed) : random_(seed) {
    const auto traits = [&](const std::string& key) {
      const double visibility = visibilities_[key] = std::pow(10, random_.Between(-2, 0));
      return fmt::format("noun: {}, visibility: {}, shows: {{light: {{kind: 1000}}}}", key,
                         visibility);
    };
    players.push_back({"Ann", 0, 0, fmt::format("scene_limit: {}, speed: 9, {}", kLimit, kDeaf)});
    for (int i = 1; i <= 4; ++i) {
      players.push_back({fmt::format("Porter{}", i), Anywhere(), Anywhere(),
                         traits(fmt::format("role{}", i)) + ", speed: 9, scene_limit: 4"});
    }
    for (int i = 0; i < 160; ++i) {
      const std::string key = fmt::format("{}{}", i % 4 == 0 ? "beast" : "stone", i);
      kinds +=
          fmt::format("{}: {{is: {}, {}}}, ", key, i % 4 == 0 ? "creature" : "item", traits(key));
      place += fmt::format("{{kind: {}, at: [{}, {}]}}, ", key, Anywhere(), Anywhere());
    }
    place = "size: [120, 120], population: [" + place + "]";
  }

  double Anywhere() { return std::round(random_.Between(-59, 59)); }

  void Stir(Stage& world) {
    for (size_t i = 0; i < players.size(); ++i) {
      if (random_.Chance(0.5)) continue;
      if (i > 0) world[i].Send(random_.Chance(0.5) ? "take all" : "drop all");
      world[i].Send(fmt::format("walk to {} {}", Anywhere(), Anywhere()));
    }
    world.Wait(Millis(static_cast<int64_t>(random_.Below(1500))));
    for (size_t i = 0; i < players.size(); ++i) world[i].Send("stop");
    world.Settle();
  }

  // Of the creatures, and of the other things, the scene has the best. One that it had already may
  // be worse than one that it lacks, by a fifth.
  void ExpectTheBest(Stage& world, bool creatures) const {
    const v1::Point eye = world[0].self().motion().to();
    size_t perceivable = 0;
    size_t held = 0;
    double worst_held = 1e9;
    double best_lacked = 0;
    const v1::InspectResponse truth = world.Truth();
    for (const v1::EntityReport& entity : truth.entities()) {
      if (entity.name() == "Ann" || entity.kind().starts_with("stone") == creatures) continue;
      const double metres = MetresApart(entity.position(), eye.x(), eye.y());
      const double reception = entity.holder() != 0 ? 0
                                                    : visibilities_.at(entity.kind()) *
                                                          std::pow(10 / std::max(metres, 10.0), 2);
      const double score = reception < 0.001 ? 0 : reception * (2 - std::min(metres / 10, 1.0));
      perceivable += score > 0 ? 1 : 0;
      if (world[0].Find(entity.kind()) != nullptr) {
        ++held;
        worst_held = std::min(worst_held, score);
      } else {
        best_lacked = std::max(best_lacked, score);
      }
    }
    EXPECT_EQ(held, std::min(perceivable, kLimit));
    EXPECT_GT(worst_held, 0);
    EXPECT_LE(best_lacked, worst_held * 1.2501);
  }

  std::vector<StagedPlayer> players;
  std::string kinds, place;

 private:
  static constexpr const char* kDeaf = "senses: {hearing: none}";

  Random random_;
  std::map<std::string, double> visibilities_;
};

TEST(FiniteAttention, AfterAnyChangesTheSceneIsWhatLookingAtEverythingWouldGive) {
  for (uint64_t seed = 1; seed <= 2; ++seed) {
    Meadow meadow(seed);
    Stage world(meadow.players, meadow.kinds, meadow.place);
    for (int round = 0; round < 20 && !HasFailure(); ++round) {
      SCOPED_TRACE(fmt::format("seed {}, round {}", seed, round));
      for (const bool creatures : {true, false}) meadow.ExpectTheBest(world, creatures);
      meadow.Stir(world);
    }
  }
}

TEST(MotionUpdates, FarThingsGetFewerWithinABudgetAndAllAreRightAtRest) {
  constexpr size_t kDancers = 24;
  constexpr int kSteps = 30;
  std::vector<StagedPlayer> players = {{"Ann", 0, 0, "senses: {sight: 100, hearing: none}"}};
  for (size_t i = 0; i < kDancers; ++i) {
    players.push_back({fmt::format("Dancer{}", i), i % 2 == 0 ? 4.0 : 80.0, 0,
                       "senses: {sight: none, hearing: none}"});
  }
  Stage world(players, "", "size: [200, 20]");
  Guest& ann = world[0];
  ann.percepts.clear();
  ann.bytes.clear();
  for (int step = 0; step < kSteps; ++step) {
    for (size_t i = 1; i <= kDancers; ++i)
      world[i].Send(
          fmt::format("walk to {} {}", players[i].x, step % 3 == 0 ? -9 : 9 - (step % 3)));
    for (size_t i = 1; i <= kDancers && step % 3 == 2; ++i)
      world[i].Send(fmt::format("walk to {} 0", players[i].x + 5));
    world.Wait(Millis(100));
  }
  size_t near = 0;
  size_t far = 0;
  for (const v1::Percept& percept : ann.percepts) {
    if (percept.has_changed()) ++(percept.changed().motion().from().x() < 40 ? near : far);
  }
  EXPECT_GT(near, 2 * far);
  EXPECT_GE(far, kDancers) << "none is starved";
  EXPECT_LE(static_cast<double>(ann.bytes.size()),
            MotionBudget::kBurstBytes + (MotionBudget::kBytesPerSecond * kSteps / 10));

  world.Wait(seconds(10));
  for (size_t i = 1; i <= kDancers; ++i) {
    EXPECT_EQ(ann.Find(players[i].name)->motion().DebugString(),
              world[i].self().motion().DebugString());
  }
}

TEST(LargeGatherings, AThrongOfPlayersLosesNothing) {
  constexpr size_t kPlayers = StimuliDispatcher::kThrong + 2;
  std::vector<StagedPlayer> players;
  players.reserve(kPlayers);
  for (size_t i = 0; i < kPlayers; ++i)
    players.push_back({fmt::format("Guest{}", i), 0, 0, "", "coin"});
  Stage world(players, kClutter, "size: [12, 12]");
  std::string done;
  for (size_t i = 0; i < kPlayers; ++i) {
    const std::string verb = i % 3 == 0 ? "say" : i % 3 == 1 ? "emote" : "drop";
    world[i].Send(verb + " coin");
    world[i].Send("walk to 1 1");
    done += fmt::format("{} {}, ", players[i].name, verb);
    world.Wait(Millis(17));
  }
  world.Wait(seconds(2));
  for (size_t i = 0; i < kPlayers; ++i) {
    std::string perceived;
    for (const v1::Percept& percept : world[i].percepts) {
      const v1::Event& event = percept.event();
      if (event.verb() == "say" || event.verb() == "emote" || event.verb() == "drop")
        perceived += fmt::format("{} {}, ", event.subject().name(), event.verb());
    }
    EXPECT_EQ(perceived, done) << players[i].name;
    EXPECT_EQ(CountInScene(world[i], "coin"), (kPlayers / 3) + (i % 3 == 2 ? 0 : 1));
    for (const StagedPlayer& other : players)
      EXPECT_EQ(world[i].Find(other.name)->motion().end_ms(), 0);
  }
}

TEST(LargeGatherings, EachOfAHerdThinksOnceABeatAndHearsEverything) {
  constexpr size_t kSheep = StimuliDispatcher::kHerd + 10;
  std::vector<std::string> files =
      Staged({{"Ann", 0, 0}}, "sheep: {is: creature, scene_limit: 2, brain: {left: [tally]}}",
             fmt::format("size: [14, 14], population: [{{kind: sheep, count: {}}}]", kSheep));
  files.emplace_back(R"(-- Counts its cycles, and the lines that it hears.
loop "tally" { think = function(mind)
  local memory = mind.memory
  memory.cycles = (memory.cycles or 0) + 1
  for _, event in ipairs(mind.events) do
    if event.verb == "say" then memory.lines = (memory.lines or 0) + 1 end
  end
end })");
  Playground world(files);
  Guest& ann = world.Join("Ann");
  const auto tallies = [&] {
    std::map<uint64_t, std::map<std::string, double>> by_id;
    v1::InspectRequest request;
    request.set_subject("start");
    const v1::InspectResponse place = world.node().Admin<v1::InspectResponse>(request).value();
    for (const v1::EntityReport& entity : place.entities()) {
      request.set_subject(std::to_string(entity.id()));
      request.set_about("nothing");
      const v1::InspectResponse one = world.node().Admin<v1::InspectResponse>(request).value();
      for (const v1::Property& memory : one.mind().left().memories())
        by_id[entity.id()][memory.name()] = memory.number();
    }
    return by_id;
  };
  world.Wait(seconds(2));
  auto before = tallies();
  for (int i = 0; i < 10; ++i) ann("say Come by");
  world.Wait(seconds(2));
  auto after = tallies();
  ASSERT_EQ(after.size(), kSheep);
  for (auto& [id, tally] : after) {
    EXPECT_EQ(tally["cycles"] - before[id]["cycles"], 4);
    EXPECT_EQ(tally["lines"], 10);
  }
}

}  // namespace
}  // namespace umwelt
