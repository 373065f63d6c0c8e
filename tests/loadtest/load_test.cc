// The bots against the real binary, which some tests stop, kill or give a world that fails them.
#include <csignal>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "loadtest/swarm/crowd.h"
#include "loadtest/swarm/full_map.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::load {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

constexpr const char* kLoadToken = "only-for-a-test-on-loopback";

// Nothing leads to the vault, the cellar is dark, and the well only leads out.
constexpr const char* kKeep = R"(
kinds:
  pebble: {is: item}
  horn: {is: item, sound: a blare, shows: {sound: 5}}
  deaf: {is: human, senses: {hearing: none}}
places:
  hall: {exits: {east: yard, down: cellar}}
  yard: {exits: {west: hall}}
  cellar: {dark: true, exits: {up: hall}}
  well: {exits: {up: yard}}
  vault: {}
)";

// Does something at the end of the first second, and of the second.
class Saboteur : public Spectator {
 public:
  explicit Saboteur(
      std::function<void()> first, std::function<void()> second = [] {})
      : first_(std::move(first)), second_(std::move(second)) {}

  void OnSecond(v1::LoadSample& sample, Pace& /*pace*/) override {
    if (sample.second() == 1) first_();
    if (sample.second() == 2) second_();
  }

 private:
  const std::function<void()> first_, second_;
};

class LoadTest : public testing::Test {
 protected:
  void Serve(const std::string& kind = "human") {
    dir.Put("keep/world.yaml",
            "format: 1\nname: Keep\nplayable: [{start: hall, kit: [pebble], kind: " + kind + "}]" +
                kKeep);
    Invocation serve = {.arguments = {"serve", dir / "keep", "--json", "--store", dir / "keep.db"},
                        .variables = variables};
    for (const char* port : {"--listen", "--admin-listen", "--peer-listen", "--http-listen"}) {
      serve.arguments.push_back(std::string(port) + "=127.0.0.1:0");
    }
    const auto ports = FromJson<v1::ServeReport>(server.emplace(serve).FirstLine());
    target = {{{ports.listen()}}, {ports.admin_listen()}, kLoadToken};
  }

  Ending Load(Words arguments) const {
    arguments.insert(arguments.begin(), "load");
    arguments.insert(arguments.end(), {"--server", target.servers.front().address, "--admin-server",
                                       target.admin.address, "--interval-ms=100", "--json"});
    return Umwelt(arguments, variables);
  }

  v1::LoadReport Sound(const Words& arguments) const {
    const Ending ending = Load(arguments);
    EXPECT_EQ(ending.status, 0) << ending.err << ending.out;
    return FromJson<v1::LoadReport>(ending.out);
  }

  v1::LoadReport FullMap(const std::string& mix, Pace pace, Spectator& spectator) const {
    pace.interval = Millis(100);
    return RunFullMap(target, {.mix = DeedMix::Parse(mix).value(), .pace = pace}, spectator)
        .value();
  }

  const Words variables = {std::string("UMWELT_ADMIN_TOKEN=") + kLoadToken};
  TempDir dir;
  std::optional<Process> server;
  Target target;
};

TEST_F(LoadTest, FillsEveryPlaceReachableOrNot) {
  Serve();
  const Ending ending = Load({"full-map", "--seconds=3", "--html", dir / "report.html"});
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
  EXPECT_THAT(Slurp(dir / "report.html"), HasSubstr("<polyline"));
}

TEST_F(LoadTest, RunsAgainWithOtherNumbersOfPlayers) {
  Serve();
  for (const int players : {12, 2}) {
    const v1::LoadReport report = Sound({"full-map", "--seconds=1", "--mix=go=1,take=1,say=1",
                                         "--players", std::to_string(players)});
    EXPECT_EQ(report.places_occupied(), std::min(players, 5));
    EXPECT_GT(report.moves(), 0);
  }
}

TEST_F(LoadTest, ReplacesPlayersWhoLeave) {
  Serve();
  const v1::LoadReport report =
      Sound({"full-map", "--seconds=2", "--stay-seconds=1", "--mix=say=1,drop=1"});
  EXPECT_GE(report.logins(), 5);
  EXPECT_EQ(report.commands(), 100);
  EXPECT_EQ(report.places_occupied(), 5);
}

TEST_F(LoadTest, PutsBackABotThatIsCarriedOff) {
  Serve();
  Saboteur saboteur(
      [&] { EXPECT_TRUE(BotAdmin::Open(target).value().Teleport("load-map-0", "yard").ok()); });
  const v1::LoadReport report = FullMap("look=1", {.seconds = 2}, saboteur);
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.teleports(), 1);
  EXPECT_EQ(report.places_occupied(), 5);
}

TEST_F(LoadTest, CountsAStallAsLatency) {
  Serve();
  Saboteur saboteur([&] { server->Signal(SIGSTOP); }, [&] { server->Signal(SIGCONT); });
  const v1::LoadReport report = FullMap("look=1", {.seconds = 2}, saboteur);
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.samples(1).commands(), 50);
  // A bound from below, which a slow machine only helps.
  EXPECT_GT(report.p99_ms(), 500);
  EXPECT_GT(report.samples(1).p99_ms(), 500);
}

TEST_F(LoadTest, CountsWhatADeadServerNeverAnswered) {
  Serve();
  Saboteur saboteur([&] { server.reset(); });
  const v1::LoadReport report = FullMap("look=1", {.seconds = 2, .timeout = Millis(10)}, saboteur);
  EXPECT_GE(report.lost(), 50);
  EXPECT_GE(report.errors(), 5);
  EXPECT_EQ(report.places_occupied(), 0);
  EXPECT_EQ(report.samples(1).places_occupied(), 0);
}

TEST_F(LoadTest, CountsLinesThatNobodyHears) {
  Serve("deaf");
  const Ending ending = Load({"full-map", "--seconds=1", "--mix=say=1"});
  EXPECT_EQ(ending.status, 1);
  EXPECT_EQ(FromJson<v1::LoadReport>(ending.out).lost(), 50);

  Spectator nobody;
  const v1::LoadReport crowd =
      RunCrowd(target, {.players = 2, .pace = {.seconds = 1, .timeout = Millis(100)}}, nobody)
          .value();
  EXPECT_GE(crowd.lost(), 4);
  EXPECT_EQ(crowd.deliveries(), 0);
}

TEST_F(LoadTest, HasACrowdHearEveryLine) {
  Serve();
  const v1::LoadReport report = Sound(
      {"crowd", "--seconds=1", "--players=5", "--room-size=3", "--html", dir / "report.html"});
  EXPECT_EQ(report.places_occupied(), 2);
  EXPECT_EQ(report.deliveries(), 10 * ((3 * 3) + (2 * 2)));
  EXPECT_THAT(Slurp(dir / "report.html"), HasSubstr("Line to listener"));
}

TEST_F(LoadTest, LetsACrowdMissWordsInADin) {
  Serve();
  ASSERT_EQ(
      Umwelt({"admin", "--server", target.admin.address, "spawn", "horn", "cellar"}, variables)
          .status,
      0);
  const v1::LoadReport report = Sound({"crowd", "--seconds=1", "--players=2"});
  EXPECT_EQ(report.deliveries(), 10 * 2 * 2);
}

TEST_F(LoadTest, NamesWhatIsWrongBeforeItStarts) {
  Serve();
  const auto expect = [&](const Words& arguments, int status, const char* cause) {
    const Ending ending = Load(arguments);
    EXPECT_EQ(ending.status, status) << cause;
    EXPECT_THAT(ending.err, HasSubstr(cause));
    EXPECT_EQ(ending.out, "");
  };
  expect({"full-map", "--mix=dance=1"}, 2, "\"dance=1\" is not VERB=WEIGHT");
  expect({"full-map", "--mix=say=0"}, 2, "some verb must have a weight");
  expect({"full-map", "--html", dir / "absent/report.html"}, 1, "cannot write");
  expect({"full-map", "--admin-token=wrong"}, 1, "token");
  expect({"crowd", "--players=6", "--room-size=1"}, 1, "need 6 quiet Places");
}

}  // namespace
}  // namespace umwelt::load
