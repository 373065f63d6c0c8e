#include "services/store/repair.h"

#include <gmock/gmock.h>

#include "services/store/audit.h"
#include "tests/services/store/fixtures.h"
#include "tests/support/files.h"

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
    Must(served.store->Publish(world));
    served.village = Must(served.store->LoadShard(kVillage)).lease;
    Must(served.store->CreateAccount("Ann", "hash", NewbornRow()));
  }

  static v1::Row Character(uint64_t id, const std::string& name) {
    v1::Row row = NewbornRow();
    row.set_id(id);
    row.mutable_state()->set_name(name);
    return row;
  }

  // Gives the changes, and opens the store again.
  std::vector<std::string> Repair() {
    EXPECT_FALSE(Must(Audit(*served.store)).problems().empty());
    served.store = nullptr;
    const std::vector<std::string> foreseen = Must(RepairStore(location, /*dry_run=*/true));
    EXPECT_EQ(Must(RepairStore(location, /*dry_run=*/false)), foreseen);
    EXPECT_THAT(Must(RepairStore(location, /*dry_run=*/false)), IsEmpty());
    served.store = Must(OpenStore(location, Access::kServe));
    EXPECT_THAT(Must(Audit(*served.store)).problems(), IsEmpty());
    return foreseen;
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
  EXPECT_EQ(Must(served.store->LoadShard(kWood)).lease.epoch, 41);
  EXPECT_EQ(Must(served.store->CreateAccount("Cat", "", NewbornRow())).character, EntityId{8});
}

TEST_P(RepairTest, AnAccountGetsACharacterAndGarbledMemoriesGo) {
  v1::Row garbled = RowOf(1ULL << 48, "human", kInn);
  garbled.mutable_state()->set_inner("\xff");
  CommitOne(*served.store, {.lease = served.village, .puts = {garbled}, .deletes = {EntityId{1}}});
  EXPECT_THAT(Repair(), ElementsAre(HasSubstr("memories"), HasSubstr("Ann had no character")));
}

TEST_P(RepairTest, RefusesAStoreThatIsServedOrMissing) {
  EXPECT_THAT(RepairStore(location, false), Fails(StatusCode::kFailedPrecondition, "stop"));
  EXPECT_THAT(RepairStore(dir / "missing.db", false), Fails(StatusCode::kNotFound, "not exist"));
}

INSTANTIATE_TEST_SUITE_P(Stores, RepairTest, testing::Bool(),
                         [](const auto& each) { return each.param ? "Postgres" : "Sqlite"; });

}  // namespace
}  // namespace umwelt
