// What every backend must do.
#include <gmock/gmock.h>

#include "actors/rules/core/letter.h"
#include "services/store/open.h"
#include "tests/services/store/backends.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class StoreContract : public BackendTest {
 protected:
  std::vector<v1::Row> Claimed(FencingToken fence, Claim claim) {
    const WriteResult result = CommitOne(store, {.fence = fence, .claim = claim});
    EXPECT_THAT(result.status, IsOk());
    return result.claimed;
  }

  // A human (12) with a bag (11) with a loaf (10).
  void PutTraveller(EntityId place, ShardId shard, v1::Presence presence) const {
    served.Put({RowOf(10, "loaf", EntityId{11}, shard, presence),
                RowOf(11, "bag", EntityId{12}, shard, presence),
                RowOf(12, "human", place, shard, presence)});
  }
};

INSTANTIATE_TEST_SUITE_P(Backends, StoreContract, AllBackends(),
                         [](const auto& backend) { return backend.param.name; });

TEST_P(StoreContract, ANewStoreHasNoRevision) {
  const TempDir other;
  const auto fresh = GetParam().open(other);
  EXPECT_FALSE(Must(fresh->NewestRevision()).has_value());
  EXPECT_THAT(fresh->LoadShard(kVillage), Fails(StatusCode::kNotFound, "no shard 1"));
}

v1::Letter LetterTo(EntityId recipient, const std::string& name) {
  v1::Letter letter;
  *letter.mutable_from() = AddressOf(kInn);
  *letter.mutable_to() = AddressOf(recipient);
  letter.set_name(name);
  return letter;
}

TEST_P(StoreContract, LettersAreCollectedInOrderWithTheirThingsUntilTheyAreHandled) {
  v1::Letter parcel = LetterTo(kGlade, "parcel");
  parcel.set_parcel(99);
  const Write sending{.fence = served.village,
                      .puts = {RowOf(10, "loaf", EntityId{99}, kVillage, v1::PRESENCE_POSTED)},
                      .letters = {parcel, LetterTo(kSquare, "other"), LetterTo(kGlade, "note")}};
  ASSERT_THAT(CommitOne(store, sending).status, IsOk());

  const auto rows = CommitOne(store, {.fence = served.wood, .collect = {kGlade}}).claimed;
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].state().letter().name(), "parcel");
  EXPECT_EQ(rows[1].id(), 10);
  EXPECT_EQ(rows[2].state().letter().name(), "note");

  const Write handling{.fence = served.wood, .handled = {rows[0].id()}};
  served.wood = Must(store.LoadShard(kWood)).fence;
  EXPECT_THAT(CommitOne(store, handling).status, Fails(StatusCode::kAborted, "stale"));
  EXPECT_EQ(Must(store.CountLetters()), 3);
  ASSERT_THAT(CommitOne(store, {.fence = served.wood, .handled = handling.handled}).status, IsOk());
  EXPECT_THAT(Ids(CommitOne(store, {.fence = served.wood, .collect = {kGlade}}).claimed),
              ElementsAre(rows[2].id()));
}

TEST_P(StoreContract, AKeyQueuesOneLetterForThirtyDays) {
  const v1::Letter letter = LetterTo(kGlade, "order");
  const Time now = TimeOf(1000);
  EXPECT_FALSE(Must(store.QueueOnce(letter, "key", 7, now)));
  EXPECT_TRUE(Must(store.QueueOnce(letter, "key", 7, now + std::chrono::days(29))));
  EXPECT_THAT(store.QueueOnce(letter, "key", 8, now),
              Fails(StatusCode::kAlreadyExists, "another message"));
  EXPECT_EQ(Must(store.CountLetters()), 1);
  EXPECT_FALSE(Must(store.QueueOnce(letter, "key", 7, now + std::chrono::days(31))));
}

TEST_P(StoreContract, OnlyChangedContentMakesARevision) {
  v1::World world = Hamlet();
  EXPECT_EQ(Must(store.Publish(world)).number, 1);
  world.set_name("Renamed");
  EXPECT_EQ(Must(store.Publish(world)).number, 2);
  EXPECT_EQ(Must(store.NewestRevision())->world.name(), "Renamed");
}

TEST_P(StoreContract, ARegionKeepsItsShardForEver) {
  v1::World world = Hamlet();
  world.mutable_regions(1)->set_key("alps");
  world.mutable_places(2)->set_region("alps");
  EXPECT_THAT(Must(store.Publish(world)).shards,
              ElementsAre(Pair("alps", ShardId{3}), Pair("village", kVillage)));
  EXPECT_THAT(Must(store.Publish(Hamlet())).shards,
              ElementsAre(Pair("village", kVillage), Pair("wood", kWood)));
}

TEST_P(StoreContract, RefusesMoreRegionsThanIdsHaveRoomFor) {
  v1::World world = Hamlet();
  while (world.regions_size() < (1 << kShardBits)) {
    const std::string key = std::to_string(world.regions_size());
    world.add_regions()->set_key(key);
  }
  EXPECT_THAT(store.Publish(world), Fails(StatusCode::kResourceExhausted, "16383 regions"));
  world.mutable_regions()->RemoveLast();
  EXPECT_EQ(Must(store.Publish(world)).number, 2);
}

TEST_P(StoreContract, RefusesAWorldThatItCouldNotRun) {
  v1::World world = Hamlet();
  AddPlace(world, "peak", "alps");
  EXPECT_THAT(store.Publish(world), Fails(StatusCode::kInvalidArgument, "\"alps\""));
  world = Hamlet();
  world.set_format(2);
  EXPECT_THAT(store.Publish(world), Fails(StatusCode::kFailedPrecondition, "format 2"));
}

TEST_P(StoreContract, WholeTreesFollowAPlaceToItsNewRegion) {
  PutTraveller(kInn, kVillage, v1::PRESENCE_PARKED);
  served.Put({PlaceRow("inn"), RowOf(20, "loaf", kInn), RowOf(21, "loaf", kSquare)});
  v1::World world = Hamlet();
  world.mutable_places(1)->set_region("wood");
  ASSERT_THAT(store.Publish(world), IsOk());

  EXPECT_EQ(Stored(10).shard(), Raw(kWood));
  EXPECT_THAT(CommitOne(store, {.fence = served.village, .puts = {RowOf(20, "loaf", kInn)}}).status,
              Fails(StatusCode::kAborted, "stale"));
  EXPECT_THAT(Ids(Must(store.LoadShard(kWood)).rows), ElementsAre(20, Raw(kInn)));
  EXPECT_THAT(Ids(Must(store.LoadShard(kVillage)).rows), ElementsAre(21));
}

TEST_P(StoreContract, ANewbornFollowsAPlaceThatHasNoRow) {
  const Account ann = Must(store.CreateAccount("Ann", "hash", NewbornRow()));
  v1::World world = Hamlet();
  world.mutable_places(1)->set_region("wood");
  ASSERT_THAT(store.Publish(world), IsOk());
  EXPECT_EQ(Must(store.Locate(ann.character)).back().shard(), Raw(kWood));
}

TEST_P(StoreContract, AnEmptyPlaceCanBeRemoved) {
  served.Put({PlaceRow("square"), PlaceRow("glade", kWood)});
  v1::World world = Hamlet();
  world.mutable_places()->RemoveLast();
  ASSERT_THAT(store.Publish(world), IsOk());
  EXPECT_THAT(Ids(AllRows(store)), ElementsAre(Raw(kSquare)));
}

TEST_P(StoreContract, RefusesToStrandEntities) {
  PutTraveller(kGlade, kWood, v1::PRESENCE_PARKED);
  served.Put({RowOf(20, "loaf", kSquare)});
  v1::World world = Hamlet();
  world.mutable_places()->RemoveLast();
  world.mutable_kinds()->RemoveLast();
  constexpr StatusCode kCode = StatusCode::kFailedPrecondition;
  EXPECT_THAT(store.Publish(world),
              AllOf(Fails(kCode, "Place \"glade\": 1 entity"),
                    Fails(kCode, "kind \"loaf\": 2 entities"), Fails(kCode, "Put those back")));
  EXPECT_EQ(Must(store.NewestRevision())->number, 1);
  EXPECT_EQ(AllRows(store).size(), 4);
}

TEST_P(StoreContract, RemovingAPlaceMovesATravellerWithAllThatItHolds) {
  PutTraveller(kGlade, kWood, v1::PRESENCE_ARRIVING);
  v1::World world = Hamlet();
  world.mutable_places()->RemoveLast();
  EXPECT_THAT(store.PreviewPublish(Hamlet(), world),
              Fails(StatusCode::kFailedPrecondition, "\"glade\""));
  v1::Removed::Item& glade = *world.mutable_removed()->add_places();
  glade.set_key("glade");
  glade.set_successor("square");
  EXPECT_THAT(Must(store.PreviewPublish(Hamlet(), world)),
              ElementsAre(testing::HasSubstr("moved to \"square\"")));
  EXPECT_EQ(Must(store.Arrivals(kWood)).size(), 1);

  const ShardId village = Must(store.Publish(world)).shards.at("village");
  const std::vector<Claim> arrivals = Must(store.Arrivals(village));
  ASSERT_EQ(arrivals.size(), 1);
  EXPECT_EQ(arrivals.front().place, kSquare);
  EXPECT_EQ(AllRows(store).size(), 3);
  for (const v1::Row& row : AllRows(store)) EXPECT_EQ(row.shard(), Raw(village));
}

TEST_P(StoreContract, TheListOfTheStrandedIsCapped) {
  for (uint64_t id = 1; id <= 25; ++id) served.Put({RowOf(id, std::to_string(id), kSquare)});
  v1::World world = Hamlet();
  world.set_name("Renamed");
  EXPECT_THAT(store.Publish(world), Fails(StatusCode::kFailedPrecondition, "and 15 more"));
}

TEST_P(StoreContract, LoadsTheLiveRowsOfOneShardById) {
  v1::Row loaf = RowOf(30, "loaf", kSquare);
  loaf.mutable_state()->set_inner(std::string("\0\xff", 2));
  PutTraveller(kInn, kVillage, v1::PRESENCE_PARKED);
  served.Put({loaf, RowOf(20, "bag", kInn), RowOf(40, "loaf", kGlade, kWood),
              RowOf(50, "loaf", kInn, kVillage, v1::PRESENCE_ARRIVING)});
  const LoadedShard loaded = Must(store.LoadShard(kVillage));
  EXPECT_EQ(loaded.fence.epoch, served.village.epoch + 1);
  ASSERT_THAT(Ids(loaded.rows), ElementsAre(20, 30));
  EXPECT_EQ(loaded.rows[1].DebugString(), loaf.DebugString());
}

TEST_P(StoreContract, WritesAreMadeInOrder) {
  v1::Row named = RowOf(1, "loaf", kInn);
  named.mutable_state()->set_name("Crusty");
  const FencingToken fence = served.village;
  const std::vector<Write> writes = {
      {.fence = fence, .puts = {RowOf(1, "loaf", kSquare), RowOf(2, "loaf", kSquare)}},
      {.fence = fence, .puts = {RowOf(1, "loaf", kInn)}, .deletes = {EntityId{2}, EntityId{9}}},
      {.fence = fence, .puts = {named}}};
  ASSERT_THAT(store.Commit(writes), IsOk());
  ASSERT_THAT(Ids(AllRows(store)), ElementsAre(1));
  EXPECT_EQ(Stored(1).DebugString(), named.DebugString());
}

TEST_P(StoreContract, AStaleEpochFailsAlone) {
  const FencingToken fresh = Must(store.LoadShard(kVillage)).fence;
  const std::vector<Write> writes = {{.fence = served.village, .puts = {RowOf(1, "loaf", kInn)}},
                                     {.fence = fresh, .puts = {RowOf(2, "loaf", kInn)}},
                                     {.fence = served.village}};
  const std::vector<WriteResult> results = Must(store.Commit(writes));
  EXPECT_THAT(results[0].status, Fails(StatusCode::kAborted, "stale"));
  EXPECT_THAT(results[1].status, IsOk());
  EXPECT_THAT(results[2].status, Fails(StatusCode::kAborted, "stale"));
  EXPECT_THAT(Ids(AllRows(store)), ElementsAre(2));
}

TEST_P(StoreContract, AnInvalidWriteFailsWholeWithLaterOnesOfItsToken) {
  for (const v1::Row& bad :
       {RowOf(0, "loaf", kInn), RowOf(~uint64_t{0}, "loaf", kInn), RowOf(9, "\xff", kInn),
        RowOf(9, std::string(1, '\0'), kInn), RowOf(9, "loaf", kInn, ShardId{7}),
        RowOf(9, "loaf", kInn, kVillage, v1::PRESENCE_UNSPECIFIED)}) {
    const std::vector<Write> writes = {
        {.fence = served.village, .puts = {RowOf(1, "loaf", kInn)}},
        {.fence = served.village, .puts = {RowOf(2, "loaf", kInn), bad}},
        {.fence = served.wood, .puts = {RowOf(3, "loaf", kGlade, kWood)}},
        {.fence = served.village, .puts = {RowOf(4, "loaf", kInn)}}};
    const std::vector<WriteResult> results = Must(store.Commit(writes));
    EXPECT_THAT(results[1].status, Fails(StatusCode::kInvalidArgument, "cannot be stored"));
    EXPECT_FALSE(results[3].status.ok());
    EXPECT_THAT(Ids(AllRows(store)), ElementsAre(1, 3));
  }
}

TEST_P(StoreContract, AnArrivalIsClaimedOnceWithAllItHolds) {
  PutTraveller(kGlade, kWood, v1::PRESENCE_ARRIVING);
  EXPECT_THAT(Must(store.Arrivals(kVillage)), IsEmpty());
  const std::vector<Claim> arrivals = Must(store.Arrivals(kWood));
  ASSERT_EQ(arrivals.size(), 1);

  EXPECT_THAT(Claimed(served.village, arrivals[0]), IsEmpty());
  EXPECT_THAT(Claimed(served.wood, {.entity = EntityId{12}, .place = kInn}), IsEmpty());
  EXPECT_THAT(Claimed(served.wood, {.entity = EntityId{99}, .place = kGlade}), IsEmpty());
  const std::vector<v1::Row> claimed = Claimed(served.wood, arrivals[0]);
  ASSERT_THAT(Ids(claimed), ElementsAre(12, 11, 10));
  EXPECT_EQ(claimed[2].presence(), v1::PRESENCE_LIVE);

  EXPECT_THAT(Claimed(served.wood, arrivals[0]), IsEmpty());
  EXPECT_THAT(Must(store.Arrivals(kWood)), IsEmpty());
  EXPECT_THAT(Ids(Must(store.LoadShard(kWood)).rows), ElementsAre(10, 11, 12));
}

TEST_P(StoreContract, AClaimSeesTheWritesBeforeItInItsGroupAndNoneAfter) {
  const v1::Row arriving = RowOf(12, "human", kGlade, kWood, v1::PRESENCE_ARRIVING);
  const Write claim = {.fence = served.wood, .claim = Claim{EntityId{12}, kGlade}};
  const std::vector<Write> writes = {
      claim, {.fence = served.village, .puts = {arriving}}, claim, claim};
  const std::vector<WriteResult> results = Must(store.Commit(writes));
  EXPECT_THAT(results[0].claimed, IsEmpty());
  EXPECT_THAT(Ids(results[2].claimed), ElementsAre(12));
  EXPECT_THAT(results[3].claimed, IsEmpty());
  EXPECT_EQ(Stored(12).presence(), v1::PRESENCE_LIVE);
}

TEST_P(StoreContract, AParkedCharacterIsMovedWithAllItHolds) {
  const auto move = [](v1::Row& row) {
    row.set_parent(Raw(kGlade));
    row.set_shard(Raw(kWood));
    row.mutable_state()->set_name("Moved");
  };
  EXPECT_THAT(store.AlterParked(EntityId{12}, move), Fails(StatusCode::kNotFound, "12"));
  PutTraveller(kInn, kVillage, v1::PRESENCE_LIVE);
  EXPECT_THAT(store.AlterParked(EntityId{12}, move), Fails(StatusCode::kAborted, "not parked"));
  PutTraveller(kInn, kVillage, v1::PRESENCE_PARKED);
  ASSERT_THAT(store.AlterParked(EntityId{12}, move), IsOk());

  EXPECT_THAT(Claimed(served.village, {EntityId{12}, kInn, true}), IsEmpty());
  const std::vector<v1::Row> claimed = Claimed(served.wood, {EntityId{12}, kGlade, true});
  ASSERT_THAT(Ids(claimed), ElementsAre(12, 11, 10));
  EXPECT_EQ(claimed[0].state().name(), "Moved");
  EXPECT_EQ(claimed[2].shard(), Raw(kWood));
}

TEST_P(StoreContract, TheParkedAreClaimedOnlyOnRequest) {
  PutTraveller(kInn, kVillage, v1::PRESENCE_PARKED);
  EXPECT_THAT(Must(store.Arrivals(kVillage)), IsEmpty());
  EXPECT_THAT(Claimed(served.village, {EntityId{12}, kInn, false}), IsEmpty());
  EXPECT_THAT(Ids(Claimed(served.village, {EntityId{12}, kInn, true})), ElementsAre(12, 11, 10));
}

TEST_P(StoreContract, FindsHoldersAndContents) {
  PutTraveller(kInn, kVillage, v1::PRESENCE_LIVE);
  served.Put({PlaceRow("inn")});
  EXPECT_THAT(Ids(Must(store.Locate(EntityId{10}))), ElementsAre(10, 11, 12));
  EXPECT_THAT(Ids(Must(store.Locate(kInn))), ElementsAre(Raw(kInn)));
  EXPECT_THAT(Ids(Must(store.Tree(kInn))), ElementsAre(Raw(kInn), 12, 11, 10));
  EXPECT_THAT(store.Locate(EntityId{99}), Fails(StatusCode::kNotFound, "99"));
  EXPECT_THAT(store.Tree(EntityId{99}), Fails(StatusCode::kNotFound, "99"));
}

TEST_P(StoreContract, QueriesEndOnADamagedChain) {
  PutTraveller(EntityId{10}, kVillage, v1::PRESENCE_LIVE);
  served.Put({RowOf(20, "loaf", EntityId{11}), RowOf(30, "loaf", EntityId{99})});
  EXPECT_THAT(Ids(Must(store.Tree(EntityId{12}))), ElementsAre(12, 11, 10, 20));
  EXPECT_THAT(store.Locate(EntityId{20}), Fails(StatusCode::kDataLoss, "inside itself"));
  EXPECT_THAT(store.Locate(EntityId{30}), Fails(StatusCode::kDataLoss, "does not exist"));
}

TEST_P(StoreContract, ABackupCanBeServed) {
  served.Put({RowOf(10, "loaf", kInn)});
  Must(store.CreateAccount("Ann", "hash", NewbornRow()));
  ASSERT_THAT(store.Backup(scratch / "copy.db"), IsOk());
  served.Put({RowOf(11, "loaf", kInn)});

  const auto copy = Must(OpenStore(scratch / "copy.db", Access::kServe));
  EXPECT_THAT(Ids(AllRows(*copy)), ElementsAre(1, 10));
  EXPECT_EQ(Must(copy->CreateAccount("Bob", "", NewbornRow())).character, CharacterId(2));
}

TEST_P(StoreContract, ABackupReplacesNothing) {
  const auto precious = scratch.Put("precious", "mine");
  EXPECT_THAT(store.Backup(precious), Fails(StatusCode::kAlreadyExists, "precious"));
  EXPECT_EQ(ReadWholeFile(precious), "mine");
  EXPECT_THAT(store.Backup(scratch / "no" / "copy.db"), Fails(StatusCode::kNotFound, "no folder"));
}

}  // namespace
}  // namespace umwelt
