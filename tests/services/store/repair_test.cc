#include "services/store/repair.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/store/audit.h"
#include "services/store/postgres/connection.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class RepairTest : public testing::TestWithParam<bool> {
 protected:
  RepairTest() {
    v1::World world = Hamlet();
    v1::Playable& playable = *world.add_playable();
    playable.set_kind("human");
    playable.set_start("square");
    v1::Kind& water = *world.add_kinds();
    water.set_key("water");
    water.mutable_bulk()->set_phase(v1::PHASE_LIQUID);
    world.mutable_kinds(1)->set_creature(true);
    for (const std::string kind : {"bag", "human", "loaf"}) {
      v1::Placement& placement = *world.mutable_places(1)->add_population();
      placement.set_id(kind + "#1");
      placement.set_kind(kind);
      placement.set_respawn_ms(1000);
    }
    Must(served.store->Publish(world));
    served.village = Must(served.store->LoadShard(kVillage)).fence;
    Must(served.store->CreateAccount("Ann", "hash", NewbornRow()));
  }

  static v1::Row Character(uint64_t id, const std::string& name) {
    v1::Row row = NewbornRow();
    row.set_id(id);
    row.mutable_state()->set_name(name);
    return row;
  }

  void DamageState(uint64_t id) const {
    if (GetParam()) {
      pg::Connection(location, pg::kLongTimeout)
          .Script(fmt::format(R"(UPDATE entities SET state = '\xff' WHERE id = {})", id));
    } else {
      Tamper(location, fmt::format("UPDATE entities SET state = x'ff' WHERE id = {}", id));
    }
  }

  // Returns the changes, and opens the store again.
  std::vector<std::string> Repair() {
    EXPECT_FALSE(Must(Audit(*served.store)).problems().empty());
    served.store = nullptr;
    const std::vector<std::string> predicted = Must(RepairStore(location, /*dry_run=*/true));
    EXPECT_EQ(Must(RepairStore(location, /*dry_run=*/false)), predicted);
    EXPECT_THAT(Must(RepairStore(location, /*dry_run=*/false)), IsEmpty());
    served.store = Must(OpenStore(location, Access::kServe));
    EXPECT_THAT(Must(Audit(*served.store)).problems(), IsEmpty());
    return predicted;
  }

  TempDir dir;
  const std::string location = GetParam() ? NewDatabase() : (dir / "world.db").string();
  Served served{location};
};

TEST_P(RepairTest, ACharacterGetsItsAccountBackAndRegistrationWorks) {
  served.Put({Character(2, "Bob"), RowOf(1ULL << 48, "loaf", EntityId{2})});
  EXPECT_THAT(served.store->CreateAccount("Cat", "", NewbornRow()),
              Fails(StatusCode::kDataLoss, "umwelt repair"));
  EXPECT_THAT(Repair(), Contains(HasSubstr("admin password Bob")));
  EXPECT_EQ(Must(served.store->FindAccount("bob")).character, EntityId{2});
  EXPECT_THAT(Ids(Must(served.store->Tree(EntityId{2}))), ElementsAre(2, 1ULL << 48));
  EXPECT_EQ(Must(served.store->CreateAccount("Cat", "", NewbornRow())).character, EntityId{3});
}

TEST_P(RepairTest, WhatHasNoWayToAPlaceGoesToTheStart) {
  const uint64_t loaf = Raw(MakeEntityId({kWood, 40}, 1));
  v1::Row water = RowOf(loaf + 3, "loaf", EntityId{loaf + 9});
  water.mutable_state()->set_amount(5);
  served.Put({RowOf(loaf, "loaf", EntityId{7}, kWood, v1::PRESENCE_PARKED),
              RowOf(loaf + 1, "bag", EntityId{loaf + 2}),
              RowOf(loaf + 2, "bag", EntityId{loaf + 1}), water, Character(2, "ANN"),
              RowOf(loaf + 4, "loaf", EntityId{2})});
  Repair();
  EXPECT_THAT(Ids(AllRows(*served.store)), ElementsAre(1, loaf, loaf + 1, loaf + 2, loaf + 4));
  EXPECT_EQ(Must(served.store->Locate(EntityId{loaf})).back().parent(), Raw(kSquare));
  EXPECT_EQ(Must(served.store->LoadShard(kWood)).fence.epoch, 41);
  EXPECT_EQ(Must(served.store->CreateAccount("Cat", "", NewbornRow())).character, EntityId{8});
}

TEST_P(RepairTest, AnAccountGetsACharacterAndDamagedMemoriesAreCleared) {
  v1::Row damaged = RowOf(1ULL << 48, "human", kInn);
  damaged.mutable_state()->set_inner("\xff");
  CommitOne(*served.store, {.fence = served.village, .puts = {damaged}, .deletes = {EntityId{1}}});
  EXPECT_THAT(Repair(), ElementsAre(HasSubstr("memories"), HasSubstr("Ann had no character")));
}

TEST_P(RepairTest, AnUndecodableThingBlocksNothingAndIsReset) {
  constexpr EntityId kAnn{1};
  const uint64_t bag = 1ULL << 48;
  served.Put({RowOf(bag, "bag", kAnn, kVillage, v1::PRESENCE_PARKED),
              RowOf(bag + 1, "loaf", EntityId{bag}, kVillage, v1::PRESENCE_PARKED)});
  DamageState(bag);
  EXPECT_THAT(Ids(Must(served.store->Tree(kAnn))), ElementsAre(1));
  EXPECT_THAT(served.store->AlterParked(kAnn, [](v1::Row&) {}), IsOk());
  std::vector<v1::Row> claimed =
      CommitOne(*served.store, {.fence = served.village, .claim = Claim{kAnn, kInn, true}}).claimed;
  ASSERT_THAT(Ids(claimed), ElementsAre(1, bag, bag + 1));
  claimed[0].set_parent(Raw(kGlade));
  claimed[0].set_shard(Raw(kWood));
  served.Put({claimed[0]});

  EXPECT_THAT(Repair(), Contains(HasSubstr("(bag) could not be decoded")));
  const std::vector<v1::Row> rows = Must(served.store->LoadShard(kWood)).rows;
  ASSERT_THAT(Ids(rows), ElementsAre(1, bag, bag + 1));
  EXPECT_EQ(rows[1].state().holding(), v1::HOLDING_CARRIED);
}

TEST_P(RepairTest, AnUndecodableCharacterKeepsItsNameAndGetsNoSecondKit) {
  const uint64_t bag = 1ULL << 48;
  served.Put({RowOf(bag, "bag", EntityId{1}, kVillage, v1::PRESENCE_PARKED),
              RowOf(bag + 1, "water", EntityId{bag}, kVillage, v1::PRESENCE_PARKED)});
  DamageState(1);
  DamageState(bag + 1);
  EXPECT_THAT(Repair(), ElementsAre(HasSubstr("Ann could not be decoded"), HasSubstr("removed")));
  const std::vector<v1::Row> tree = Must(served.store->Tree(EntityId{1}));
  ASSERT_THAT(Ids(tree), ElementsAre(1, bag));
  EXPECT_EQ(tree[0].state().name(), "Ann");
  EXPECT_FALSE(tree[0].state().character().newborn());
}

TEST_P(RepairTest, AnUndecodablePlaceCountsItsPlacementsAsMade) {
  const uint64_t bag = 1ULL << 48;
  v1::Row wanderer = RowOf(bag + 1, "human", kSquare);
  wanderer.mutable_state()->set_origin(Raw(kInn));
  served.Put({PlaceRow("inn"), RowOf(bag, "bag", kInn), wanderer, RowOf(bag + 2, "loaf", kSquare)});
  DamageState(Raw(kInn));
  EXPECT_THAT(Must(Audit(*served.store)).problems(), ElementsAre(HasSubstr("(inn)")));
  EXPECT_THAT(Repair(), ElementsAre(HasSubstr(R"(Place "inn")")));
  const v1::PlaceState state = Must(served.store->Locate(kInn)).front().state().place();
  std::vector<uint64_t> placed;
  for (const v1::PlacementState& made : state.placements()) placed.push_back(made.entity());
  EXPECT_THAT(placed, ElementsAre(bag, bag + 1, 0));
  EXPECT_TRUE(state.script().started());
}

TEST_P(RepairTest, RefusesAStoreThatIsServedOrMissing) {
  EXPECT_THAT(RepairStore(location, false), Fails(StatusCode::kFailedPrecondition, "stop"));
  EXPECT_THAT(RepairStore(dir / "missing.db", false), Fails(StatusCode::kNotFound, "not exist"));
}

INSTANTIATE_TEST_SUITE_P(Stores, RepairTest, testing::Bool(),
                         [](const auto& each) { return each.param ? "Postgres" : "Sqlite"; });

}  // namespace
}  // namespace umwelt
