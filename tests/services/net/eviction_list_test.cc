#include "services/net/eviction_list.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/services/gateway/fakes.h"

namespace umwelt {
namespace {

class EvictionListTest : public testing::Test {
 protected:
  // In "a1x", the address is a and the connection 1.
  void Add(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      tickets[name] = list.Add({name.substr(0, 1), name.substr(1, 1), [this, name](size_t count) {
                                  evicted.push_back(name);
                                  unfinished = count;
                                  return true;
                                }});
    }
  }

  RecordingMeter meter;
  EvictionList list{
      "things", {.per_connection = 2, .per_address = 3, .total = 5}, meter, Counter::kCallsShed};
  std::map<std::string, std::unique_ptr<EvictionList::Ticket>> tickets;
  std::vector<std::string> evicted;
  size_t unfinished = 0;
};

TEST_F(EvictionListTest, AConnectionOverItsLimitLosesItsOwnOldest) {
  Add({"a1x", "b2x", "a2x", "a2y", "a2z"});
  EXPECT_THAT(evicted, testing::ElementsAre("a2x"));
  EXPECT_EQ(meter.readings.Get().counters[Counter::kCallsShed], 1);
}

TEST_F(EvictionListTest, AnAddressOverItsLimitLosesItsOwnOldest) {
  Add({"b1x", "a2x", "a3x", "a4x", "a5x"});
  EXPECT_THAT(evicted, testing::ElementsAre("a2x"));
}

TEST_F(EvictionListTest, OverTheTotalTheAddressWithTheMostLosesAndThenTheOldest) {
  Add({"z1x", "b2x", "c3x", "c4x", "d5x", "e6x", "f7x"});
  EXPECT_THAT(evicted, testing::ElementsAre("c3x", "z1x"));
}

TEST_F(EvictionListTest, AnEntryGoesWithItsTicket) {
  Add({"a1x", "a1y"});
  tickets.erase("a1x");
  Add({"a1z"});
  EXPECT_THAT(evicted, testing::IsEmpty());
  EXPECT_EQ(list.Evict(10), 2);
  EXPECT_THAT(evicted, testing::ElementsAre("a1y", "a1z"));
  EXPECT_EQ(unfinished, 2);
  tickets.clear();
  Add({"a1x"});
  EXPECT_EQ(list.Evict(10), 1);
  EXPECT_EQ(unfinished, 1);
}

}  // namespace
}  // namespace umwelt
