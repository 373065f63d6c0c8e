#include <gmock/gmock.h>

#include "tests/services/cluster/two_nodes.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

// The pedlar sets out for the other node only when it is told to.
class RumourAcrossNodes : public TwoNodes {
 protected:
  RumourAcrossNodes() {
    more_places = R"(
  market: {size: [1, 1], exits: {east: barracks}, population: [baker, pedlar]}
)";
    more_yard = R"(
  barracks: {size: [1, 1], exits: {west: market}, population: [sentry]}
kinds:
  baker: {is: human, life: {might: 0.001}}
  pedlar:
    is: human
    knows: [market]
    feelings: {human: {tender: 0.5}}
    brain: {left: [obey, {gossip: {to: sentry, every: 2 s}}]}
  sentry: {is: human, brain: {left: [{avenge: {do: threaten}}]}}
)";
  }
};

TEST_F(RumourAcrossNodes, AReputationArrivesWithATravellerAndNotBefore) {
  const auto ann = Join(0, "Ann", "market");
  const auto bob = Join(0, "Bob", "market");
  ASSERT_THAT(Do(*ann, "attack baker"), HasSubstr("dies"));
  Do(*ann, "east");
  Wait(seconds(60));
  EXPECT_THAT(ann->text, testing::AllOf(HasSubstr("sentry"), Not(HasSubstr("threaten"))));

  Do(*bob, "order pedlar tenderly to go to barracks");
  Wait(seconds(30));
  EXPECT_THAT(ann->text, HasSubstr("\"Ann killed the baker in Market"));
  EXPECT_THAT(ann->text, HasSubstr("A sentry is threatening you."));
}

}  // namespace
}  // namespace umwelt
