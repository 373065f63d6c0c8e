#include "services/cluster/world_identity.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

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

bool TakesStoreWithNoRecord(const v1::World& content) {
  const Revision stored{.number = 1, .world = GameOf("Alpha", {"hall", "yard", "mill"})};
  return RequireOwnWorld(content, {"host", "/srv/world"}, stored, "world.db").ok();
}

TEST(WorldIdentity, AStoreWithNoRecordTakesARenameOrAnEdit) {
  EXPECT_TRUE(TakesStoreWithNoRecord(GameOf("Beta", {"hall", "yard", "attic"})));
  EXPECT_TRUE(TakesStoreWithNoRecord(GameOf("Alpha", {"hall"}, "Rewritten.")));
  v1::World rebuilt = GameOf("Beta", {"deck"});
  for (const char* key : {"hall", "yard"}) rebuilt.mutable_removed()->add_places()->set_key(key);
  EXPECT_TRUE(TakesStoreWithNoRecord(rebuilt));
}

TEST(WorldIdentity, AStoreWithNoRecordRefusesAnotherGame) {
  EXPECT_FALSE(TakesStoreWithNoRecord(GameOf("Beta", {"hall", "deck"})));
  EXPECT_FALSE(TakesStoreWithNoRecord(GameOf("Beta", {"hall", "yard", "mill"}, "On Mars.")));
  EXPECT_FALSE(TakesStoreWithNoRecord(GameOf("Alpha", {"deck"})));
}

}  // namespace
}  // namespace umwelt
