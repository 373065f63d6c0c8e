// The living map through the real binary.
#include <map>
#include <string>

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

Words LinesIn(const std::string& text) { return absl::StrSplit(text, '\n', absl::SkipEmpty()); }

TEST(LivingMap, TheSampleBreedsAndDiesAndWatchingItChangesNothing) {
  const TempDir dir;
  const Words run = {"simulate", SourcePath("deploy/worlds/sample"), "--seconds=1200", "--json"};
  Words watched = run;
  watched.insert(watched.end(), {"--csv", dir / "a.csv", "--csv-seconds=500", "--dialog-trace",
                                 dir / "a.jsonl", "--chronicle", dir / "chronicle.jsonl"});
  Process unwatched({run});
  const auto report = FromJson<v1::SimulationReport>(Umwelt(watched).out);
  EXPECT_EQ(FromJson<v1::SimulationReport>(unwatched.Wait().out).digest(), report.digest());
  EXPECT_GT(report.births(), 0);
  EXPECT_GT(report.deaths(), 0);
  for (const char* kind : {"clover", "rabbit", "fox"})
    EXPECT_TRUE(report.population().contains(kind)) << kind;

  const Words rows = LinesIn(ReadWholeFile(dir / "a.csv"));
  ASSERT_EQ(rows.size(), 5);
  EXPECT_THAT(rows[0], ContainsRegex("^seconds,.*,clover,.*,fox,.*,rabbit,"));
  EXPECT_THAT(rows[1], ContainsRegex("^0,.*,20,.*,8,.*,18,"));
  EXPECT_THAT(rows[4],
              ContainsRegex("^1200,.*," + std::to_string(report.population().at("rabbit")) + ','));

  const Words traces = LinesIn(ReadWholeFile(dir / "a.jsonl"));
  EXPECT_EQ(traces.size(), report.dialogs());
  EXPECT_GT(report.misunderstandings(), 0);
  EXPECT_EQ(std::ranges::count_if(traces,
                                  [](const std::string& line) {
                                    return !FromJson<v1::DialogTrace>(line).causes().empty();
                                  }),
            report.misunderstandings());

  std::map<std::string, double> deaths;
  for (const std::string& line : LinesIn(ReadWholeFile(dir / "chronicle.jsonl"))) {
    const auto entry = FromJson<v1::ChronicleEntry>(line);
    if (entry.type() == v1::ChronicleEntry::TYPE_DEATH) ++deaths[entry.cause_of_death()];
  }
  EXPECT_THAT(deaths, testing::UnorderedElementsAreArray(report.deaths_by_cause()));
}

TEST(LivingMap, ABuilderIsWarnedOfAGrazerThatCannotEatAndToldWhyItDiedOut) {
  const TempDir dir;
  dir.Put("world.yaml", R"(
format: 1
playable: [{kind: human, start: moor}]
kinds:
  moss: {is: plant}
  goat: {is: animal, brain: {right: [{needs: {hunger: 1 min, starve: 30 s}}, {forage: {eats: moss}}]}}
places: {moor: {population: [moss, {kind: goat, count: 2}]}}
)");
  EXPECT_THAT(Umwelt({"check", dir.path()}).out, HasSubstr("which has no `bite`"));
  EXPECT_THAT(Umwelt({"simulate", dir.path(), "--seconds=10"}).out,
              testing::Not(HasSubstr("died")));
  EXPECT_THAT(Umwelt({"simulate", dir.path(), "--seconds=120"}).out,
              AllOf(HasSubstr("2  starvation"), HasSubstr("goat died out after 1 min: 2 starved. 1 "
                                                          "of its food, moss, outlived it")));
}

TEST(LivingMap, AGeneratedWorldRuns) {
  const TempDir dir;
  const ProcessResult made =
      Umwelt({"generate", dir / "world", "--places=20", "--creatures=70", "--seed=3"});
  EXPECT_THAT(made.out, HasSubstr("Places: 20, exits: 58, creatures: 70"));
  const auto report = FromJson<v1::SimulationReport>(
      Umwelt({"simulate", dir / "world", "--seconds=400", "--json"}).out);
  EXPECT_GT(report.births(), 0);
  EXPECT_GT(report.dialogs(), 0);

  const ProcessResult refused = Umwelt({"simulate", dir / "world", "--csv", dir / "no/such.csv"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("such.csv: No such file"));
}

TEST(LivingMap, AnOperatorFollowsALieAndFindsOutWhoToldIt) {
  const TempDir dir;
  dir.Put("world/world.yaml", R"(
format: 1
settings: {beat: 100 ms, minds: {recovery: 1 s}}
playable: [{kind: human, start: inn}]
kinds:
  liar:
    is: human
    believes: {food: larder}
    confusion: predefined
    lies: {food: pit}
    voice: {pace: 10 ms}
    brain: {left: [{gossip: {every: 1 s}}]}
  dupe: {is: human, brain: {left: [answer]}}
places: {inn: {population: [liar, dupe]}, larder: {}, pit: {}}
)");
  Server server(dir / "world");
  server.Start(server.Serve({"--dialog-trace", dir / "trace.jsonl"}));
  EXPECT_TRUE(Eventually([&] {
    const ProcessResult followed =
        server.Admin({"trace", "--misunderstood", "--topic=food", "--seconds=2"});
    return followed.status == 0 &&
           followed.out.find(
               "inn: liar -> dupe, statement: food = larder, said as food = pit (fixed_lie)") !=
               std::string::npos;
  }));
  EXPECT_THAT(server.Admin({"trace", "--place=moon"}).err, HasSubstr(R"(no Place "moon")"));
  EXPECT_GT(server.Metric(R"(umwelt_misunderstandings_total{cause="fixed_lie"})"), 0);
  EXPECT_GT(server.Metric("umwelt_dialog_trust_count"), 0);

  const v1::InspectResponse inn = server.Inspect("inn");
  const auto inspect = [&](int index) {
    return server.Admin({"inspect", std::to_string(inn.entities(index).id())}).out;
  };
  EXPECT_THAT(inspect(0), AllOf(HasSubstr("gossip, "), HasSubstr("chose talk: a dupe"),
                                HasSubstr("fondness removed nothing")));
  EXPECT_THAT(inspect(1),
              AllOf(HasSubstr("do nothing"), HasSubstr("food = pit, trust 0.50, told by a liar")));
  EXPECT_THAT(server.Admin({"why", std::to_string(inn.entities(1).id())}).out,
              HasSubstr("dupe believed that food = pit, told by liar (fixed_lie)"));

  EXPECT_EQ(server.Stop().status, 0);
  const auto first = FromJson<v1::DialogTrace>(LinesIn(ReadWholeFile(dir / "trace.jsonl")).at(0));
  EXPECT_EQ(first.understood().text(), "pit");
}

}  // namespace
}  // namespace umwelt
