#include "services/cluster/reload/world_identity.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/store/core/revision.h"

namespace umwelt {
namespace {

v1::World GameOf(const std::string& name, const std::vector<std::string>& places,
                 const std::string& description = "") {
  v1::World world;
  world.set_name(name);
  for (const std::string& key : places) {
    v1::Place& place = *world.add_places();
    place.set_key(key);
    place.set_description(description);
  }
  return world;
}

v1::World WithId(v1::World world, const std::string& id) {
  world.set_id(id);
  return world;
}

TEST(EarlierRevision, IsKnownThoughItWasStoredWithoutTheTypesOfItsNumbers) {
  v1::World content = GameOf("Pirates", {"ship"});
  v1::Property& depth = *content.add_kinds()->add_properties();
  depth.set_number(3);
  Revision newest{.number = 2, .world = GameOf("Pirates", {"cove"})};
  newest.record.add_earlier(HashOfWorld(content));
  depth.set_literal(true);
  EXPECT_TRUE(IsEarlierRevision(content, newest));
  depth.set_number(4);
  EXPECT_FALSE(IsEarlierRevision(content, newest));
}

// Where the store says that it was last served from.
enum class ServedFrom { kThisFolder, kAnotherFolder, kAFolderNowGone, kNotRecorded };

class WorldIdentity : public testing::TestWithParam<ServedFrom> {
 protected:
  bool Takes(const v1::World& stored, const v1::World& content) const {
    Revision newest{.number = 1, .world = stored};
    newest.world.set_born_ms(1234);
    if (GetParam() == ServedFrom::kThisFolder) newest.record.set_folder(here);
    if (GetParam() == ServedFrom::kAnotherFolder) newest.record.set_folder(there);
    if (GetParam() == ServedFrom::kAFolderNowGone) newest.record.set_folder((dir / "c").string());
    return RequireOwnWorld(content, {"host", here}, newest, "world.db").ok();
  }

  static bool InPlace() { return GetParam() == ServedFrom::kThisFolder; }

  TempDir dir;
  const std::string here = dir.Put("b/world.yaml", "").parent_path();
  const std::string there = dir.Put("a/world.yaml", "").parent_path();
  const v1::World pirates = GameOf("Pirates", {"start", "ship", "cove"}, "Salt.");
  const v1::World space = GameOf("Space", {"start", "bridge", "engine"}, "Stars.");
  const v1::World starter = GameOf("My World", {"square", "orchard"});
};

TEST_P(WorldIdentity, TwoIdsDecideAlone) {
  EXPECT_TRUE(Takes(WithId(pirates, "one"), WithId(space, "one")));
  EXPECT_FALSE(Takes(WithId(pirates, "one"), WithId(pirates, "two")));
}

TEST_P(WorldIdentity, AnIdMayBeAddedAndAStoreWithNoneMayBeClaimed) {
  EXPECT_TRUE(Takes(pirates, WithId(pirates, "one")));
  EXPECT_TRUE(Takes(starter, WithId(starter, "one")));
  EXPECT_TRUE(Takes(pirates, WithId(space, "world-1234")));
  EXPECT_FALSE(Takes(pirates, WithId(space, "world-1235")));
}

TEST_P(WorldIdentity, AnIdIsDroppedOnlyInItsOwnFolder) {
  EXPECT_EQ(Takes(WithId(starter, "one"), starter), InPlace());
}

TEST_P(WorldIdentity, ARenameOrAnEditIsTaken) {
  EXPECT_TRUE(Takes(pirates, GameOf("Pirates II", {"start", "ship", "cove"}, "Salt.")));
  EXPECT_TRUE(Takes(pirates, GameOf("Pirates", {"start", "ship", "reef"}, "Salt.")));
  EXPECT_TRUE(Takes(starter, GameOf("My World", {"square", "orchard", "pond"})));
  v1::World rebuilt = GameOf("Pirates", {"deck"});
  for (const auto& place : pirates.places())
    rebuilt.mutable_removed()->add_places()->set_key(place.key());
  EXPECT_TRUE(Takes(pirates, rebuilt));
}

TEST_P(WorldIdentity, ALargeEditIsTakenUnlessTheOldFolderIsStillThere) {
  const bool taken = GetParam() != ServedFrom::kAnotherFolder;
  EXPECT_EQ(Takes(pirates, GameOf("Pirates", {"start"}, "Rewritten.")), taken);
  EXPECT_EQ(Takes(starter, GameOf("My World", {"square", "orchard", "a", "b", "c"})), taken);
}

TEST_P(WorldIdentity, AGameOfAnotherNameIsRefused) {
  EXPECT_FALSE(Takes(pirates, space));
  EXPECT_FALSE(Takes(pirates, GameOf("Space", {"start", "ship", "cove"}, "Stars.")));
  EXPECT_FALSE(Takes(GameOf("Pirates", {"square", "orchard", "ship"}),
                     GameOf("Space", {"square", "orchard", "bridge"})));
  EXPECT_EQ(Takes(starter, WithId(GameOf("Space", {"square", "orchard"}), "one")), InPlace());
}

TEST_P(WorldIdentity, ADefaultNameProvesNothingInAnotherFolder) {
  EXPECT_EQ(Takes(GameOf("Umwelt", {"start", "ship"}), GameOf("Umwelt", {"start", "bridge"})),
            InPlace());
  EXPECT_EQ(Takes(GameOf("Umwelt", {"start"}, "Salt."), GameOf("Umwelt", {"start"}, "Stars.")),
            InPlace());
  EXPECT_EQ(Takes(GameOf("My World", {"square", "orchard", "ship"}),
                  GameOf("My World", {"square", "orchard", "bridge"})),
            InPlace());
  EXPECT_EQ(Takes(starter, WithId(GameOf("My World", {"square", "orchard", "a", "b"}), "one")),
            InPlace());
}

INSTANTIATE_TEST_SUITE_P(Folders, WorldIdentity,
                         testing::Values(ServedFrom::kThisFolder, ServedFrom::kAnotherFolder,
                                         ServedFrom::kAFolderNowGone, ServedFrom::kNotRecorded));

}  // namespace
}  // namespace umwelt
