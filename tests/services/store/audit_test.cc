#include "services/store/audit.h"

#include <gmock/gmock.h>

#include "actors/rules/core/limits.h"
#include "loadtest/harness/files.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Begins with a valid store: Ann (1) is parked with a bag (10), and a loaf (20) lies in the square.
class AuditTest : public testing::Test {
 protected:
  AuditTest() {
    Must(served.store->CreateAccount("Ann", "", NewbornRow()));
    served.Put({PlaceRow("square"), RowOf(10, "bag", EntityId{1}, kVillage, v1::PRESENCE_PARKED),
                RowOf(20, "loaf", kSquare)});
  }

  v1::AuditReport Report() const { return Must(Audit(*Must(OpenStore(file, Access::kRead)))); }

  void ExpectOnly(const std::string& problem) const {
    EXPECT_THAT(Report().problems(), ElementsAre(HasSubstr(problem)));
  }

  TempDir folder;
  std::string file = folder / "w.db";
  Served served{file};
};

TEST_F(AuditTest, CountsAValidStore) {
  served.Put({RowOf(30, "loaf", kGlade, kWood, v1::PRESENCE_ARRIVING)});
  const v1::AuditReport report = Report();
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.entities(), 4);
  EXPECT_EQ(report.places(), 3);
  EXPECT_EQ(report.parked(), 2);
  EXPECT_EQ(report.arriving(), 1);
  EXPECT_EQ(report.population().at("loaf"), 2);
}

TEST_F(AuditTest, FindsEachFaultOfAnEntity) {
  v1::Row stranger = NewbornRow();
  stranger.set_id(20);
  const std::vector<std::pair<v1::Row, std::string>> faults = {
      {RowOf(20, "loaf", PlaceId("attic")), "which is not in the newest revision"},
      {RowOf(20, "loaf", EntityId{99}), "entity 20 (loaf) is held by entity 99, which does not"},
      {RowOf(20, "loaf", EntityId::kNone), "which does not exist"},
      {RowOf(20, "loaf", EntityId{20}), "cycle"},
      {RowOf(20, "loaf", kGlade), "is in shard 1, but its Place is in shard 2"},
      {RowOf(20, "loaf", EntityId{10}, kWood, v1::PRESENCE_PARKED), "its holder is in shard 1"},
      {RowOf(20, "loaf", EntityId{10}), "is live, but its holder is parked"},
      {RowOf(20, "cake", kSquare), "(cake) is of a kind that is not"},
      {RowOf(20, "loaf", kSquare, kVillage, v1::PRESENCE_PARKED), "is not a character"},
      {stranger, "is a character with no account"}};
  for (const auto& [row, problem] : faults) {
    served.Put({row});
    ExpectOnly(problem);
  }
}

TEST_F(AuditTest, FindsEachFaultOfAPlace) {
  const auto with = [&](auto damage) {
    v1::Row row = PlaceRow("square");
    damage(row);
    served.Put({row});
  };
  with([](v1::Row& row) { row.set_shard(Raw(kWood)); });
  ExpectOnly("(square) is in shard 2, but its region is shard 1");
  with([](v1::Row& row) { row.set_parent(20); });
  ExpectOnly("has a holder");
  with([](v1::Row& row) { row.set_presence(v1::PRESENCE_PARKED); });
  ExpectOnly("is not live");
  with([](v1::Row& row) { row.mutable_state()->mutable_place()->set_key("inn"); });
  ExpectOnly("another Place's key");
  served.Put({PlaceRow("square"), PlaceRow("attic")});
  ExpectOnly("(attic) is not in the newest revision");
}

TEST_F(AuditTest, ReportsACycleOnce) {
  served.Put({RowOf(30, "loaf", EntityId{31}), RowOf(31, "bag", EntityId{32}),
              RowOf(32, "bag", EntityId{31}), RowOf(33, "loaf", EntityId{32})});
  ExpectOnly("entity 31 (bag) is inside itself");
}

TEST_F(AuditTest, AllowsTheDeepestNestingAndNoMore) {
  // Ids fall as bags go deeper, so that the deepest is met first.
  std::vector<v1::Row> bags = {RowOf(200, "bag", kInn)};
  while (bags.size() < kMaxContainmentDepth) {
    bags.push_back(RowOf(bags.back().id() - 1, "bag", EntityId{bags.back().id()}));
  }
  served.Put(bags);
  EXPECT_THAT(Report().problems(), IsEmpty());
  served.Put({RowOf(300, "loaf", EntityId{bags.back().id()})});
  ExpectOnly("entity 300 (loaf) is nested more than 32 deep");
}

TEST_F(AuditTest, FindsColumnsThatMakeNoSense) {
  Tamper(file, "UPDATE entities SET presence = 9 WHERE id = 20");
  ExpectOnly("is not live, arriving or parked");
  Tamper(file, "UPDATE entities SET presence = 1, state = x'ff' WHERE id = 20");
  ExpectOnly("cannot be decoded");
}

TEST_F(AuditTest, FindsAnAccountWithNoCharacter) {
  Tamper(file, "DELETE FROM entities WHERE id IN (1, 10)");
  ExpectOnly("account Ann has no character");
}

TEST_F(AuditTest, CapsItsList) {
  std::vector<v1::Row> cakes;
  for (uint64_t id = 100; id < 1107; ++id) cakes.push_back(RowOf(id, "cake", kInn));
  served.Put(cakes);
  EXPECT_EQ(*Report().problems().rbegin(), "and 7 more problems");
}

}  // namespace
}  // namespace umwelt
