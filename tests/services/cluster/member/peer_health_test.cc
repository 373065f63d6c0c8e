#include "services/cluster/member/peer_health.h"

#include <gmock/gmock.h>

#include "services/cluster/member/timing.h"

namespace umwelt::cluster {
namespace {

using enum placement::NodeState;

class PeerHealthTest : public testing::Test {
 protected:
  static constexpr NodeId kSelf{1};
  static constexpr NodeId kSecond{2};
  static constexpr NodeId kThird{3};

  std::vector<placement::NodeState> States() const {
    std::vector<placement::NodeState> states;
    for (const auto& [id, node_info] : peer_health.NodesIn(view)) states.push_back(node_info.state);
    return states;
  }

  ClusterView view{.nodes = {{kSelf, {}}, {kSecond, {}}, {kThird, {}}}};
  PeerHealth peer_health{.self = kSelf};
};

TEST_F(PeerHealthTest, ANodeGivesNothingToOneThatIsUnlinkedOrHasStoppedRenewing) {
  peer_health.linked = {kSecond};
  EXPECT_FALSE(peer_health.IsCutOff(view));
  EXPECT_THAT(States(), testing::ElementsAre(kOpen, kOpen, kSilent));
  view.nodes[kSecond].since_renewal = kSilenceTimeout + Millis(1);
  view.nodes[kSelf].draining = true;
  EXPECT_THAT(States(), testing::ElementsAre(kDraining, kSilent, kSilent));
}

TEST_F(PeerHealthTest, ANodeThatHasLongBeenCutOffGivesUpItsShardsToThoseThatAreReady) {
  EXPECT_TRUE(peer_health.IsCutOff(view));
  peer_health.cut_off_for = kCutOffTimeout - Millis(1);
  EXPECT_THAT(States(), testing::ElementsAre(kOpen, kSilent, kSilent));
  peer_health.cut_off_for = kCutOffTimeout;
  view.nodes[kThird].problem = "it is cut off too";
  EXPECT_THAT(States(), testing::ElementsAre(kDraining, kOpen, kSilent));
}

TEST_F(PeerHealthTest, BetweenTwoThatAreApartAnOperatorChooses) {
  view.nodes.erase(kThird);
  EXPECT_FALSE(peer_health.IsCutOff(view));
  view.nodes[kSelf].draining = true;
  EXPECT_THAT(States(), testing::ElementsAre(kDraining, kOpen));
}

}  // namespace
}  // namespace umwelt::cluster
