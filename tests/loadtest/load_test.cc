// The bots against the real binary, which some tests stop, kill or give a world that fails them.
// The counts of commands follow from the schedule, whatever the machine's speed.
#include <sys/wait.h>

#include <csignal>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/node/node_process.h"
#include "loadtest/scenarios/crowd/crowd.h"
#include "loadtest/scenarios/field/field.h"
#include "loadtest/scenarios/full_map/full_map.h"

namespace umwelt::load {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

// Nothing leads to the vault, the cellar is dark, and the well only leads out.
constexpr const char* kKeep = R"(
kinds:
  pebble: {is: item}
  horn: {is: item, sound: a blare, shows: {sound: 5}}
  deaf: {is: human, senses: {hearing: none}}
  blind: {is: human, senses: {sight: none}}
places:
  hall: {exits: {east: yard, down: cellar}}
  yard: {exits: {west: hall}}
  cellar: {dark: true, exits: {up: hall}}
  well: {exits: {up: yard}}
  vault: {}
)";

// A wall cuts the hall in two.
constexpr const char* kSplitHall = R"(
kinds: {pebble: {is: item}}
places:
  hall:
    ground: {rows: [".....#.....", ".....#.....", ".....#.....", ".....#.....", ".....#....."]}
)";

// Does something at the end of the first second, and of the second.
class FaultInjector : public RunObserver {
 public:
  explicit FaultInjector(
      std::function<void()> first, std::function<void()> second = [] {})
      : first_(std::move(first)), second_(std::move(second)) {}

  void OnSecond(v1::LoadSample& sample, Schedule& /*schedule*/) override {
    if (sample.second() == 1) first_();
    if (sample.second() == 2) second_();
  }

 private:
  const std::function<void()> first_, second_;
};

class LoadTest : public testing::Test {
 protected:
  void Serve(const std::string& kind = "human", const std::string& places = kKeep) {
    dir.Put("keep/world.yaml",
            "format: 1\nname: Keep\nplayable: [{start: hall, kit: [pebble], kind: " + kind + "}]" +
                places);
    server.emplace(dir / "keep", Invocation{{"--store", dir / "keep.db"}});
    target = {{{server->ports.listen()}}, {server->ports.admin_listen()}, kLoopbackSecret};
  }

  ProcessResult Load(Words arguments) const {
    arguments.insert(arguments.begin(), "load");
    arguments.insert(arguments.end(), {"--server", target.servers.front().address, "--admin-server",
                                       target.admin.address, "--interval-ms=100", "--json"});
    return Umwelt(arguments, variables);
  }

  v1::LoadReport LoadWithoutErrors(const Words& arguments) const {
    const ProcessResult ending = Load(arguments);
    EXPECT_EQ(ending.status, 0) << ending.err << ending.out;
    return FromJson<v1::LoadReport>(ending.out);
  }

  v1::LoadReport FullMap(const std::string& mix, Schedule schedule, RunObserver& observer) const {
    schedule.interval = Millis(100);
    return RunFullMap(target, {.mix = VerbMix::Parse(mix).value(), .schedule = schedule}, observer)
        .value();
  }

  const Words variables = {kAdminTokenVariable};
  TempDir dir;
  std::optional<NodeProcess> server;
  LoadTarget target;
};

TEST_F(LoadTest, FillsEveryPlaceReachableOrNot) {
  Serve();
  const ProcessResult ending = Load({"full-map", "--seconds=3", "--html", dir / "report.html"});
  ASSERT_EQ(ending.status, 0) << ending.err << ending.out;
  for (const std::string key : {"players", "places_occupied", "commands", "errors", "percepts",
                                "lost", "p50_ms", "p99_ms"}) {
    EXPECT_THAT(ending.out, HasSubstr('"' + key + "\":"));
  }
  const auto report = FromJson<v1::LoadReport>(ending.out);
  EXPECT_EQ(report.players(), 5);
  EXPECT_EQ(report.places_occupied(), 5);
  // Each may have spent one turn early.
  EXPECT_NEAR(report.commands(), 150, 5);
  EXPECT_GT(report.expected(), report.commands());
  for (const char* verb : {"look", "say", "walk", "go", "drop", "ask"}) {
    EXPECT_THAT(report.verbs(), Contains(Key(verb)));
  }
  EXPECT_THAT(ending.err, HasSubstr("3/3 s"));
  EXPECT_THAT(ReadWholeFile(dir / "report.html"),
              HasSubstr("Umwelt under load: full-map, for 3 s"));
}

TEST_F(LoadTest, RunsAgainWithOtherNumbersOfPlayers) {
  Serve();
  for (const int players : {12, 2}) {
    const v1::LoadReport report =
        LoadWithoutErrors({"full-map", "--seconds=1", "--mix=go=1,take=1,say=1", "--players",
                           std::to_string(players)});
    EXPECT_EQ(report.places_occupied(), std::min(players, 5));
    EXPECT_GT(report.moves(), 0);
  }
}

TEST_F(LoadTest, LosesNothingWhereExitsAreOutOfReachSeenOrNot) {
  Serve("human", R"(
kinds: {pebble: {is: item}}
places:
  hall: {size: [60, 60], exits: {east: yard}}
  yard: {size: [60, 60], exits: {west: hall}}
  cave: {size: [60, 60], dark: true, exits: {east: pit}}
  pit: {size: [60, 60], dark: true, exits: {west: cave}}
)");
  const v1::LoadReport report = LoadWithoutErrors({"full-map", "--seconds=1", "--mix=go=1"});
  EXPECT_THAT(report.verbs(), Contains(Key("go")));
}

TEST_F(LoadTest, ReplacesPlayersWhoLeave) {
  Serve();
  const v1::LoadReport report =
      LoadWithoutErrors({"full-map", "--seconds=2", "--stay-seconds=1", "--mix=say=1,drop=1"});
  EXPECT_GE(report.logins(), 5);
  EXPECT_EQ(report.commands(), 100);
  EXPECT_EQ(report.places_occupied(), 5);
}

TEST_F(LoadTest, PutsBackABotThatIsCarriedOff) {
  Serve();
  FaultInjector injector(
      [&] { EXPECT_TRUE(BotAdmin::Open(target).value().Teleport("load-map-0", "yard").ok()); });
  const v1::LoadReport report = FullMap("look=1", {.seconds = 2, .timeout = kTimeout}, injector);
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.teleports(), 1);
  EXPECT_EQ(report.places_occupied(), 5);
}

TEST_F(LoadTest, KeepsToTheScheduleThroughAStall) {
  Serve();
  const auto freeze = [&] {
    server->Signal(SIGSTOP);
    siginfo_t stopped{};
    waitid(P_PID, server->pid(), &stopped, WSTOPPED);
  };
  FaultInjector injector(freeze, [&] { server->Signal(SIGCONT); });
  const v1::LoadReport report = FullMap("look=1", {.seconds = 2, .timeout = kTimeout}, injector);
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.samples(1).commands(), 50);
  // latency_test.cc shows that their waits count as latency.
  EXPECT_GE(report.samples(1).waiting(), 50);
}

TEST_F(LoadTest, CountsWhatADeadServerNeverAnswered) {
  // The run goes on until the bots have seen their streams end.
  struct UntilNoneIsConnected : FaultInjector {
    using FaultInjector::FaultInjector;
    void OnSecond(v1::LoadSample& sample, Schedule& schedule) override {
      FaultInjector::OnSecond(sample, schedule);
      if (sample.second() > 1 && sample.places_occupied() == 0) schedule.seconds = 0;
    }
  };
  Serve();
  UntilNoneIsConnected injector([&] { server.reset(); });
  const v1::LoadReport report =
      FullMap("look=1", {.seconds = kTimeout.count(), .timeout = Millis(10)}, injector);
  EXPECT_GE(report.lost(), 50);
  EXPECT_GE(report.errors(), 5);
  EXPECT_EQ(report.places_occupied(), 0);
  EXPECT_EQ(report.samples().rbegin()->places_occupied(), 0);
}

TEST_F(LoadTest, CountsLinesThatNobodyHears) {
  Serve("deaf");
  const ProcessResult ending = Load({"full-map", "--seconds=1", "--mix=say=1"});
  EXPECT_EQ(ending.status, 1);
  EXPECT_EQ(FromJson<v1::LoadReport>(ending.out).lost(), 50);

  RunObserver nobody;
  const v1::LoadReport crowd =
      RunCrowd(target, {.players = 2, .schedule = {.seconds = 1, .timeout = Millis(100)}}, nobody)
          .value();
  EXPECT_GE(crowd.lost(), 4);
  EXPECT_EQ(crowd.deliveries(), 0);
}

TEST_F(LoadTest, HasACrowdHearEveryLine) {
  Serve();
  const v1::LoadReport report = LoadWithoutErrors(
      {"crowd", "--seconds=1", "--players=5", "--room-size=3", "--html", dir / "report.html"});
  EXPECT_EQ(report.places_occupied(), 2);
  EXPECT_EQ(report.deliveries(), 10 * ((3 * 3) + (2 * 2)));
  EXPECT_THAT(ReadWholeFile(dir / "report.html"), HasSubstr("Line to listener"));
}

TEST_F(LoadTest, LetsACrowdMissWordsInLoudNoise) {
  Serve();
  ASSERT_EQ(
      Umwelt({"admin", "--server", target.admin.address, "spawn", "horn", "cellar"}, variables)
          .status,
      0);
  const v1::LoadReport report = LoadWithoutErrors({"crowd", "--seconds=1", "--players=2"});
  EXPECT_EQ(report.deliveries(), 10 * 2 * 2);
}

TEST_F(LoadTest, HasNeighboursSeeEachOtherTurnButNotThroughAWall) {
  Serve("human", kSplitHall);
  const v1::LoadReport report = LoadWithoutErrors({"field", "--seconds=2", "--players=20"});
  EXPECT_EQ(report.commands(), 400);
  EXPECT_GT(report.deliveries(), 0);
  EXPECT_EQ(report.expected(), report.commands() + report.deliveries());
  EXPECT_GT(report.walled_pairs(), 0);
  EXPECT_GT(report.bytes_per_client_second(), 0);
}

TEST_F(LoadTest, CountsTurnsThatNobodySees) {
  Serve("blind");
  RunObserver nobody;
  const FieldOptions field = {.players = 6,
                              .place = "hall",
                              .schedule = {.seconds = 1, .timeout = std::chrono::seconds(1)}};
  const v1::LoadReport report = RunField(target, field, nobody).value();
  EXPECT_GT(report.lost(), 0);
  EXPECT_EQ(report.deliveries(), 0);
}

TEST_F(LoadTest, NamesWhatIsWrongBeforeItStarts) {
  Serve();
  const auto expect = [&](const Words& arguments, int status, const char* cause) {
    const ProcessResult ending = Load(arguments);
    EXPECT_EQ(ending.status, status) << cause;
    EXPECT_THAT(ending.err, HasSubstr(cause));
    EXPECT_EQ(ending.out, "");
  };
  expect({"full-map", "--mix=dance=1"}, 2, "\"dance=1\" is not VERB=WEIGHT");
  expect({"full-map", "--mix=say=0"}, 2, "some verb must have a weight");
  expect({"full-map", "--html", dir / "absent/report.html"}, 1, "cannot write");
  expect({"full-map", "--admin-token=wrong"}, 1, "token");
  expect({"crowd", "--players=6", "--room-size=1"}, 1, "need 6 quiet Places");
  expect({"field", "--place=moon"}, 1, "no Place \"moon\"");
}

}  // namespace
}  // namespace umwelt::load
