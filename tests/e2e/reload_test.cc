// A builder changes a world that is running.
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Reload : public testing::Test {
 protected:
  Reload() {
    world.Put("world.yaml", R"(format: 1
playable: [{kind: human, start: hall}]
kinds:
  loaf: {is: item, edible: true}
  sack: {is: item, container: true, capacity: 50 l}
  coin: {is: item}
region: house
places:
  hall:
    size: [2, 2]
    exits: {down: cellar}
    population: [{kind: loaf, count: 2}]
)");
    world.Put("cellar.yaml", R"(places:
  cellar:
    size: [2, 2]
    exits: {up: hall}
    population: [{kind: sack, contents: [coin]}]
)");
  }

  void Edit(const std::string& file, const std::string& old, const std::string& now) const {
    const std::string text = ReadWholeFile(world / file);
    ASSERT_THAT(text, HasSubstr(old));
    world.Put(file, absl::StrReplaceAll(text, {{old, now}}));
  }

  void Append(const std::string& text) const {
    world.Put("world.yaml", ReadWholeFile(world / "world.yaml") + text + '\n');
  }

  void RemoveCellar() const {
    std::filesystem::remove(world / "cellar.yaml");
    Edit("world.yaml", "    exits: {down: cellar}\n", "");
  }

  // A character that has never played, and so is parked.
  void ParkInCellar(const std::string& name) const {
    ASSERT_EQ(server.Admin({"token", name, "--place", "cellar"}).status, 0);
  }

  std::string MustReload() const {
    const ProcessResult ending = server.Admin({"reload"});
    EXPECT_EQ(ending.status, 0) << ending.out << ending.err;
    EXPECT_THAT(server.Audit().problems(), IsEmpty());
    EXPECT_EQ(server.Metric("umwelt_shard_failures_total"), 0);
    return ending.out;
  }

  double Running() const { return server.Metric("umwelt_world_revision"); }

  TempDir world;
  Server server{world.path()};
};

TEST_F(Reload, AddsPlacesExitsAndKindsWhileAPlayerStays) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  ASSERT_EQ(ann.Do("take loaf"), v1::OUTCOME_OK);
  ASSERT_EQ(ann.Do("eat loaf"), v1::OUTCOME_OK);
  EXPECT_THAT(MustReload(), HasSubstr("runs these files already"));

  Edit("world.yaml", "down: cellar", "down: cellar, up: attic");
  Edit("world.yaml", "count: 2}", "count: 2}, lute");
  world.Put("attic.yaml", "{kinds: {lute: {is: item}}, places: {attic: {size: [2, 2]}}}");
  EXPECT_THAT(server.Admin({"reload", "--dry-run"}).out, HasSubstr("Nothing has been changed"));
  EXPECT_EQ(Running(), 1);
  EXPECT_THAT(MustReload(), AllOf(HasSubstr("Revision 2"), HasSubstr("kinds: 1 added"),
                                  HasSubstr("places: 1 added, 1 changed")));
  Append("name: Again");
  MustReload();

  EXPECT_THAT(server.Contents("hall"), UnorderedElementsAre("loaf", "lute"));
  EXPECT_EQ(ann.Do("take lute"), v1::OUTCOME_OK);
  EXPECT_EQ(ann.Do("up"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Inspect("Ann").place(), "attic");
  EXPECT_EQ(Running(), 3);
  EXPECT_EQ(server.Metric("umwelt_reloads_total"), 2);
  EXPECT_THAT(server.Admin({"status"}).out, HasSubstr("Again, revision 3"));
}

TEST_F(Reload, NeitherLosesNorRepeatsACommandInFlight) {
  server.Start(server.Serve({"--commands-per-second", "10000", "--flush-ms", "1"}));
  Client ann(server, server.Token("Ann"));
  ASSERT_EQ(ann.Do("down"), v1::OUTCOME_OK);
  for (int revision = 2; revision <= 6; ++revision) {
    // Each succeeds only if the one before it was carried out, and only once.
    std::vector<uint64_t> sent;
    for (int round = 0; round < 10; ++round) {
      for (const char* line : {"take sack", "up", "drop sack", "take sack", "down", "drop sack"})
        sent.push_back(ann.Send(line));
    }
    world.Put("more.yaml", "kinds: {k" + std::to_string(revision) + ": {}}");
    MustReload();
    for (const uint64_t id : sent) {
      ASSERT_EQ(ann.Await(id).value().outcome(), v1::OUTCOME_OK) << id;
      ann.acknowledge = id;
    }
    EXPECT_THAT(ann.results, IsEmpty());
  }
  EXPECT_THAT(server.Contents("cellar"), UnorderedElementsAre("sack", "coin"));
}

TEST_F(Reload, OfABrokenEditChangesNothingAndSaysWhere) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  Edit("cellar.yaml", "up: hall", "up: hal");
  const ProcessResult refused = server.Admin({"reload"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("cellar.yaml:4: unknown Place \"hal\""),
                                 HasSubstr("goes on with revision 1")));
  const auto report = FromJson<v1::ReloadResponse>(server.Admin({"reload", "--json"}).out);
  EXPECT_EQ(report.problems(0).line(), 4);
  std::filesystem::remove_all(world.path());
  EXPECT_THAT(server.Admin({"reload"}).out, HasSubstr("cannot read the folder"));

  EXPECT_EQ(ann.Do("down"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Metric("umwelt_reloads_refused_total"), 3);
  EXPECT_EQ(server.Metric("umwelt_reload_pause_seconds_count"), 0);
}

TEST_F(Reload, FollowsEachSaveWhenWatching) {
  server.Start(server.Serve({"--watch"}));
  Client ann(server, server.Token("Ann"));
  Edit("cellar.yaml", "[coin]", "[coin, con]");
  ASSERT_TRUE(Eventually([&] { return server.Metric("umwelt_reloads_refused_total") > 0; }));
  EXPECT_TRUE(Eventually(
      [&] { return server.process().Log().find("cellar.yaml line=5") != std::string::npos; }));
  Edit("cellar.yaml", "con]", "coin]");
  ASSERT_TRUE(Eventually([&] { return Running() == 2; }));
  EXPECT_THAT(server.Contents("cellar"), UnorderedElementsAre("sack", "coin", "coin"));
  EXPECT_EQ(ann.Do("down"), v1::OUTCOME_OK);
}

TEST_F(Reload, StrandsNothingUnlessToldWhereItGoes) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  ASSERT_EQ(ann.Do("down"), v1::OUTCOME_OK);
  ParkInCellar("Bob");
  RemoveCellar();
  Edit("world.yaml", "  coin: {is: item}\n", "  gem: {is: item}\n");
  const ProcessResult refused = server.Admin({"reload"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("Place \"cellar\" of region \"cellar\": 3 entities (2 characters)"),
                    HasSubstr("kind \"coin\": 1 entity"), HasSubstr("regions: {cellar: PLACE}")));
  EXPECT_EQ(Running(), 1);

  Append("removed: {regions: {cellar: hall}, kinds: {coin: gem}}");
  EXPECT_THAT(MustReload(),
              AllOf(HasSubstr("moved to \"hall\""), HasSubstr("turned into \"gem\"")));
  EXPECT_EQ(ann.Do("take gem from sack"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Inspect("Bob").place(), "hall");
  EXPECT_EQ(Client(server, server.Token("Bob")).Do("take sack"), v1::OUTCOME_OK);
}

TEST_F(Reload, DestroysThingsWhenToldToButNoCharacter) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  for (const char* line : {"take loaf", "down", "take sack", "drop loaf"})
    ASSERT_EQ(ann.Do(line), v1::OUTCOME_OK);
  RemoveCellar();
  Edit("world.yaml", "  sack: {is: item, container: true, capacity: 50 l}\n", "");
  Append("removed: {places: {cellar: none}, kinds: {sack: none}}");
  MustReload();
  EXPECT_THAT(server.Contents("hall"), UnorderedElementsAre("coin", "loaf"));
  EXPECT_EQ(ann.Do("drop coin"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Inspect("Ann").place(), "hall");
}

TEST_F(Reload, KeepsCharactersCreatures) {
  Edit("world.yaml", "kind: human", "kind: elf");
  world.Put("elf.yaml", "kinds: {elf: {is: human}}");
  server.Start();
  Client ann(server, server.Token("Ann"));
  Edit("world.yaml", "kind: elf", "kind: human");
  world.Put("elf.yaml", "kinds: {elf: {is: item}}");
  EXPECT_THAT(server.Admin({"reload"}).err, HasSubstr("must stay a creature"));
  std::filesystem::remove(world / "elf.yaml");
  Append("removed: {kinds: {elf: none}}");
  EXPECT_THAT(server.Admin({"reload"}).err, HasSubstr("must stay a creature"));
  Edit("world.yaml", "elf: none", "elf: human");
  MustReload();
  EXPECT_EQ(ann.Do("take loaf"), v1::OUTCOME_OK);
}

TEST_F(Reload, OfNewKeysMakesNothingAgain) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  for (const char* line : {"take loaf", "eat loaf"}) ASSERT_EQ(ann.Do(line), v1::OUTCOME_OK);
  for (const char* file : {"world.yaml", "cellar.yaml"}) Edit(file, "hall", "lobby");
  Edit("world.yaml", "loaf", "bun");
  Append("removed: {places: {hall: lobby}, kinds: {loaf: bun}}");
  MustReload();
  EXPECT_THAT(server.Contents("lobby"), UnorderedElementsAre("bun"));
  EXPECT_EQ(ann.Do("take bun"), v1::OUTCOME_OK);
}

TEST_F(Reload, TakesACarcassTheWayOfItsCreature) {
  world.Put("beast.yaml", "kinds: {hare: {is: animal}}");
  server.Start();
  ASSERT_EQ(server.Admin({"spawn", "carcass/hare", "hall"}).status, 0);
  world.Put("beast.yaml", "kinds: {coney: {is: animal}}");
  Append("removed: {kinds: {hare: coney}}");
  MustReload();
  EXPECT_THAT(server.Contents("hall"), Contains("carcass/coney"));
}

TEST_F(Reload, ChangesAScriptAndKeepsWhatItHasStored) {
  world.Put("scripts/count.lua", R"(verb "count" {
  forms = { "count" }, help = "Count.",
  run = function()
    here.count = (here.count or 0) + 1
    here:schedule("later", 3600)
    if here.count == 11 then here:create("coin") end
  end,
}
place "hall" { timers = { later = function() end } }
)");
  server.Start();
  Client ann(server, server.Token("Ann"));
  ASSERT_EQ(ann.Do("count"), v1::OUTCOME_OK);
  Edit("scripts/count.lua", "+ 1", "+ +");
  EXPECT_THAT(server.Admin({"reload"}).out, HasSubstr("count.lua:4:"));
  Edit("scripts/count.lua", "+ +", "+ 10");
  EXPECT_THAT(MustReload(), HasSubstr("scripts: 1 changed"));
  ASSERT_EQ(ann.Do("count"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Contents("hall"), Contains("coin"));

  std::filesystem::remove(world / "scripts/count.lua");
  MustReload();
  EXPECT_NE(ann.Do("count"), v1::OUTCOME_OK);
  EXPECT_EQ(ann.Do("look"), v1::OUTCOME_OK);
}

TEST_F(Reload, ChecksWhatIsSaidToBeRemoved) {
  Append("removed: {places: {cellar: hall, crypt: nave}}");
  EXPECT_THAT(Umwelt({"check", world.path()}).out,
              AllOf(HasSubstr("world.yaml:13: \"cellar\" is not removed"),
                    HasSubstr("unknown Place \"nave\"")));
}

TEST_F(Reload, ForgetsASignalWhoseMediumIsGone) {
  world.Put("media.yaml", "media: {ether: {}}");
  server.Start();
  ASSERT_EQ(server.Admin({"emit", "hall", "--medium", "ether", "--seconds", "999"}).status, 0);
  std::filesystem::remove(world / "media.yaml");
  MustReload();
  EXPECT_EQ(Client(server, server.Token("Ann")).Do("look"), v1::OUTCOME_OK);
}

// Whatever a kind becomes, its entities' rows must still load.
TEST_F(Reload, LetsAKindBecomeQuiteAnother) {
  server.Start();
  Client ann(server, server.Token("Ann"));
  for (const char* line : {"take loaf", "down"}) ASSERT_EQ(ann.Do(line), v1::OUTCOME_OK);
  Edit("cellar.yaml", "{kind: sack, contents: [coin]}", "sack");
  std::string sack = "is: item, container: true, capacity: 50 l";
  std::string loaf = "is: item, edible: true";
  for (const char* now : {"is: item", "is: creature, brain: {both: [wander]}", "relays: {sound: 1}",
                          "is: water", "is: item, container: true, state: locked"}) {
    Edit("world.yaml", "sack: {" + std::exchange(sack, now), std::string("sack: {") + now);
    Edit("world.yaml", "loaf: {" + std::exchange(loaf, now), std::string("loaf: {") + now);
    if (server.Admin({"reload"}).status != 0) continue;
    for (const char* line : {"look", "inventory", "up", "down"})
      EXPECT_EQ(ann.Do(line), v1::OUTCOME_OK) << now << ": " << line;
    EXPECT_EQ(server.Metric("umwelt_shard_failures_total"), 0) << now;
  }
  EXPECT_GE(Running(), 4);
}

TEST_F(Reload, HasTheSameRulesAtStartUp) {
  server.Start();
  ParkInCellar("Bob");
  server.Stop();
  RemoveCellar();
  const ProcessResult refused = Process(server.Serve()).Wait();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("2 entities (1 character)"), HasSubstr("removed:")));

  Append("removed: {places: {cellar: hall}}");
  server.Start();
  EXPECT_THAT(server.process().Log(), HasSubstr("resettled"));
  EXPECT_THAT(server.Contents("hall"), Contains("coin"));
  EXPECT_EQ(server.Inspect("Bob").place(), "hall");
}

}  // namespace
}  // namespace umwelt
