// A rule that throws, or a row that cannot be decoded, costs one command or one entity. Each fault
// here is a reference to something that the world lacks, which `check` would have refused.
#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/place/supervisor.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr const char* kWorkshop = R"(
kinds:
  coin: {is: item}
  ring: {is: item, wearable: true}
  chest: {container: true}
  stone: {shows: {light: {identity: 0}}, smell: dust}
  imp: {is: human, life: {}, shows: {light: {identity: 0}}}
  hexer: {is: human, brain: {left: [hex]}}
  mayfly: {is: human, life: {}}
  clock: {}
places:
  start:
    size: [2, 2]
    exits: {east: yard}
    population: [coin, ring, stone, imp, {kind: chest, contents: [coin]}]
  yard: {exits: {west: start, east: cave}}
)";

constexpr const char* kWorkshopScript = R"(--
local function hex()
  here:create("coin")
  here:find("imp"):kill()
end
verb "hex" { forms = { "hex" }, help = "Pays, and kills the imp.", run = hex }
verb "prompt" { forms = { "prompt" }, help = "Has the imp speak.", run = function() here:find("imp"):say("Boo") end }
loop "hex" { think = function(mind) mind:propose { verb = "hex" } end }
kind "mayfly" {
  start = function(self) self:schedule("perish", 5) end,
  timers = { perish = function(self) self:kill() end },
}
kind "clock" {
  start = function(self) self:schedule("strike", 5) end,
  timers = { strike = function(self) self:say("Bong") end },
}
place "yard" { on = { arrive = function() local imp = here:find("imp") if imp then imp:kill() end end } }
)";

class Faults : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(world.tallies.counts[Counter::kShardFailures], 0);
    EXPECT_EQ(world.AuditProblems(), damage);
  }

  void Break(const std::string& key, const std::function<void(v1::Kind&)>& change) {
    world.tamper = [=](v1::World& content) {
      change(*std::ranges::find(*content.mutable_kinds(), key, &v1::Kind::key));
    };
    world.Restart();
  }

  void BreakDeathOf(const std::string& key) {
    Break(key, [](v1::Kind& kind) { kind.mutable_life()->set_carcass("missing"); });
  }

  // Whoever makes out its name throws.
  static void NameByNumber(v1::Kind& kind) { *kind.add_properties() = MakeProperty("name", 7.0); }

  void RestoreWorld() {
    world.tamper = nullptr;
    world.Restart();
  }

  void Spawn(const std::string& kind, const std::string& place) {
    v1::SpawnRequest request;
    request.set_kind(kind);
    request.set_into(place);
    ASSERT_TRUE(world.node().Admin<v1::SpawnResponse>(request).ok());
  }

  v1::Row RowOf(const std::string& kind) {
    const std::vector<v1::Row> rows = world.Rows();
    return *std::ranges::find(rows, kind, [](const v1::Row& row) { return row.state().kind(); });
  }

  void DamageInnerStateOf(const std::string& kind) {
    v1::Row row = RowOf(kind);
    row.mutable_state()->set_inner("\xff\xff");
    const ShardId shard{row.shard()};
    world.writer().Submit({.fence = {shard, world.node().shards().EpochOf(shard)}, .puts = {row}},
                          {});
    damage.push_back(
        fmt::format("entity {} ({}) has an inner state that cannot be decoded", row.id(), kind));
    world.Crash();
  }

  uint64_t faults() { return world.tallies.counts[Counter::kRuleFaults]; }

  Playground world{std::vector<std::string>{kWorkshop, kWorkshopScript, "places: {cave: }"}};
  // All that an audit should find in the end.
  std::vector<std::string> damage;
};

TEST_F(Faults, ACommandFailsOnceWithNothingHalfDone) {
  BreakDeathOf("imp");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("walk to 0.5 0.5");
  world.Wait(std::chrono::seconds(3));
  const std::vector<std::string> before = world.Contents("start");

  for (const char* line : {"hex", "hex", "say Still here"}) ann.Send(line);
  world.Settle();
  ASSERT_EQ(ann.results.size(), 3);
  EXPECT_EQ(ann.results[0].outcome(), v1::OUTCOME_INTERNAL_ERROR);
  EXPECT_EQ(ann.results[1].outcome(), v1::OUTCOME_INTERNAL_ERROR);
  EXPECT_EQ(ann.results[2].outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(faults(), 1) << "the second was not tried";
  EXPECT_THAT(world.Contents("start"), testing::UnorderedElementsAreArray(before));
  const std::string seen = bob.Read();
  EXPECT_THAT(seen, HasSubstr("Still here"));
  EXPECT_THAT(seen, Not(HasSubstr("dies")));
  EXPECT_EQ(bob.self().motion().to().x(), 0.5) << "not even soft state is lost";

  world.Crash();
  EXPECT_THAT(world.Contents("start"), testing::UnorderedElementsAreArray(before));
}

TEST_F(Faults, AChangeThatCannotBeShownIsNotCommitted) {
  Break("ring", [](v1::Kind& kind) { kind.add_confers("missing"); });
  Guest& ann = world.Join("Ann");
  ann.Send("take ring");
  ann.Send("wear ring");
  world.Settle();
  ASSERT_EQ(ann.results.size(), 2);
  EXPECT_EQ(ann.results[0].outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann.results[1].outcome(), v1::OUTCOME_INTERNAL_ERROR);
  EXPECT_EQ(ann.Find("ring")->holding(), v1::HOLDING_CARRIED);
  EXPECT_EQ(RowOf("ring").state().holding(), v1::HOLDING_CARRIED);
}

TEST_F(Faults, ATravellerSurvivesAFaultOnArrival) {
  Spawn("imp", "yard");
  BreakDeathOf("imp");
  Guest& ann = world.Join("Ann");
  ann("take first coin");
  EXPECT_THAT(ann("east"), HasSubstr("Yard"));
  EXPECT_EQ(ann.results.size(), 2);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(faults(), 1);
  EXPECT_THAT(world.Contents("yard"), UnorderedElementsAre("imp", "Ann", "Ann/coin"));
}

TEST_F(Faults, ACreaturesCommandIsNotTriedAgainOnEveryBeat) {
  BreakDeathOf("imp");
  Spawn("hexer", "start");
  world.Wait(std::chrono::seconds(50));
  EXPECT_EQ(faults(), 1);
  EXPECT_EQ(std::ranges::count(world.Contents("start"), "coin"), 1);
  EXPECT_THAT(world.Contents("start"), testing::IsSupersetOf({"hexer", "imp"}));
}

TEST_F(Faults, AnOperatorsCallFailsAndLeavesNothing) {
  Break("clock", [](v1::Kind& kind) { kind.add_influences("missing"); });
  Guest& ann = world.Join("Ann");
  v1::SpawnRequest request;
  request.set_kind("clock");
  request.set_into("start");
  EXPECT_FALSE(world.node().Admin<v1::SpawnResponse>(request).ok());
  EXPECT_THAT(world.Contents("start"), Not(Contains("clock")));
  EXPECT_THAT(ann("take ring"), HasSubstr("You take the ring."));
}

TEST_F(Faults, ATimerIsStoppedAloneAndKept) {
  BreakDeathOf("mayfly");
  Guest& ann = world.Join("Ann");
  Spawn("mayfly", "start");
  Spawn("clock", "start");
  world.Wait(std::chrono::minutes(3));
  EXPECT_EQ(faults(), 2) << "the second run tells whose it is";
  EXPECT_THAT(world.Contents("start"), Contains("mayfly"));
  EXPECT_THAT(RowOf("clock").state().script().timers(), IsEmpty());
  ann("take ring");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);

  RestoreWorld();
  EXPECT_THAT(world.Contents("start"), Not(Contains("mayfly")));
}

TEST_F(Faults, WhatCannotBeLoadedIsSetAsideWithAllThatItHolds) {
  const std::string stored = RowOf("chest").SerializeAsString();
  Break("chest", [](v1::Kind& kind) { kind.add_influences("missing"); });
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("coin", "ring", "stone", "imp", "Ann"));
  EXPECT_EQ(ann("take coin"), "You take the coin.");

  RestoreWorld();
  EXPECT_EQ(RowOf("chest").SerializeAsString(), stored);
  EXPECT_EQ(std::ranges::count(world.Contents("start"), "chest/coin"), 1);
}

TEST_F(Faults, APlacementThatCannotBeMadeLeavesTheRest) {
  world.tamper = [](v1::World& content) {
    v1::Placement& placement = *content.mutable_places(0)->add_population();
    placement.set_id("odd");
    placement.set_kind("missing");
  };
  world.Restart();
  EXPECT_EQ(world.Join("Ann")("take ring"), "You take the ring.");
  EXPECT_EQ(faults(), 2);
}

TEST_F(Faults, AnInnerStateThatCannotBeDecodedSetsItsCreatureAside) {
  DamageInnerStateOf("imp");
  EXPECT_EQ(faults(), 1);
  EXPECT_EQ(world.Join("Ann")("take ring"), "You take the ring.");
  EXPECT_THAT(world.Contents("start"), Not(Contains("imp")));
  world.Restart();
  EXPECT_EQ(RowOf("imp").state().inner(), "\xff\xff");
}

TEST_F(Faults, ACharacterWithADamagedInnerStateIsSetAsideAtLogin) {
  Guest& ann = world.Join("Ann");
  ann("take ring");
  ann.HangUp();
  world.Wait(std::chrono::minutes(1));
  DamageInnerStateOf("human");
  EXPECT_EQ(world.Join("Ann").closed, v1::CLOSE_REASON_UNAVAILABLE);
  EXPECT_EQ(faults(), 1);
  EXPECT_EQ(RowOf("human").state().inner(), "\xff\xff");
  EXPECT_EQ(RowOf("ring").parent(), RowOf("human").id());
}

TEST_F(Faults, ADamagedThingIsSetAsideWithoutItsHolder) {
  world.Join("Ann")("take ring");
  DamageInnerStateOf("ring");
  EXPECT_EQ(faults(), 1) << "at the load";
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take coin"), "You take the coin.");
  ann("east");
  ann("east");
  EXPECT_THAT(world.Contents("cave"), UnorderedElementsAre("Ann", "Ann/coin"));
  EXPECT_EQ(faults(), 2) << "at the crossing";
  ann.HangUp();
  world.Wait(std::chrono::minutes(1));

  EXPECT_THAT(world.Join("Ann")("inventory"),
              testing::AllOf(HasSubstr("coin"), Not(HasSubstr("ring"))));
  EXPECT_EQ(faults(), 3) << "at the login";
  EXPECT_THAT(world.Contents("start"), Not(Contains("ring")));
  EXPECT_EQ(RowOf("ring").state().inner(), "\xff\xff");
  EXPECT_EQ(RowOf("ring").parent(), RowOf("human").id());
}

TEST_F(Faults, ARowThatCannotBeDecodedIsNeverWritten) {
  std::vector<v1::Row> rows = world.Rows();
  const uint64_t chest = RowOf("chest").id();
  const auto held = std::ranges::find(rows, chest, &v1::Row::parent);
  held->clear_state();

  const std::shared_ptr<const World> content = world.node().world();
  ShardLease shard_lease(*content, {ShardId{held->shard()}, 9}, {});
  Supervisor supervisor(shard_lease, content->place("start"), 1);
  const Effects loading = supervisor.Load(Time(), rows);
  ASSERT_EQ(loading.faults.size(), 1);
  EXPECT_EQ(Raw(loading.faults[0].entity), held->id());
  EXPECT_THAT(loading.faults[0].cause, HasSubstr(std::to_string(held->id())));
  for (const Effect& effect : loading.list)
    EXPECT_FALSE(std::holds_alternative<effect::Commit>(effect));
  supervisor.Turn(Time(), [&](Place& place) {
    EXPECT_EQ(place.context().contents().Find(EntityId{held->id()}), nullptr);
    EXPECT_NE(place.context().contents().Find(EntityId{chest}), nullptr);
    EXPECT_NE(place.context().contents().Find(EntityId{RowOf("ring").id()}), nullptr);
  });
}

TEST_F(Faults, ACommandThatThrowsInTheEntityIsTakenBack) {
  Break("stone", [](v1::Kind& kind) {
    NameByNumber(kind);
    // It is too faint for a nose that is not focused.
    v1::Column& smell = *kind.add_shows();
    smell.set_medium("smell");
    smell.set_intensity(0.0005);
    smell.add_entries()->set_property("name");
    smell.mutable_entries(0)->set_intensity(1);
  });
  Guest& ann = world.Join("Ann");
  ann("focus smell");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_INTERNAL_ERROR);
  EXPECT_EQ(ann("take ring"), "You take the ring.");
  EXPECT_EQ(ann.results.size(), 2);
  EXPECT_EQ(faults(), 1);
}

TEST_F(Faults, AnEventThatCannotBePerceivedIsLostAlone) {
  Break("imp", NameByNumber);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("prompt");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann.results.size(), 1);
  EXPECT_GE(faults(), 2);
  bob.Read();
  ann("take ring");
  EXPECT_EQ(bob.Read(), "Ann takes a ring.");
}

TEST_F(Faults, ABrainThatThrowsLeavesItsCreatureStill) {
  Break("hexer", [](v1::Kind& kind) { kind.mutable_brain()->add_left()->set_name("missing"); });
  Spawn("hexer", "start");
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(faults(), 1);
  EXPECT_THAT(world.Contents("start"), testing::IsSupersetOf({"hexer", "imp"}));
  RestoreWorld();
  world.Wait(std::chrono::seconds(10));
  EXPECT_THAT(world.Contents("start"), Not(Contains("imp")));
}

}  // namespace
}  // namespace umwelt
