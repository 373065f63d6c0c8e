#include "services/cluster/member/peer_health.h"

#include <gmock/gmock.h>

#include "services/cluster/member/timing.h"

namespace umwelt::cluster {
namespace {

using enum placement::Standing;

class OutlookTest : public testing::Test {
 protected:
  static constexpr NodeId kSelf{1};
  static constexpr NodeId kSecond{2};
  static constexpr NodeId kThird{3};

  std::vector<placement::Standing> Standings() const {
    std::vector<placement::Standing> standings;
    for (const auto& [id, host] : outlook.HostsIn(view)) standings.push_back(host.standing);
    return standings;
  }

  View view{.nodes = {{kSelf, {}}, {kSecond, {}}, {kThird, {}}}};
  Outlook outlook{.self = kSelf};
};

TEST_F(OutlookTest, ANodeGivesNothingToOneThatIsUnlinkedOrHasStoppedRenewing) {
  outlook.linked = {kSecond};
  EXPECT_FALSE(outlook.IsCutOff(view));
  EXPECT_THAT(Standings(), testing::ElementsAre(kOpen, kOpen, kSilent));
  view.nodes[kSecond].since_renewal = kSilence + Millis(1);
  view.nodes[kSelf].draining = true;
  EXPECT_THAT(Standings(), testing::ElementsAre(kDraining, kSilent, kSilent));
}

TEST_F(OutlookTest, ANodeThatHasLongBeenCutOffGivesUpItsShardsToThoseThatAreReady) {
  EXPECT_TRUE(outlook.IsCutOff(view));
  outlook.cut_off_for = kCutOffPatience - Millis(1);
  EXPECT_THAT(Standings(), testing::ElementsAre(kOpen, kSilent, kSilent));
  outlook.cut_off_for = kCutOffPatience;
  view.nodes[kThird].problem = "it is cut off too";
  EXPECT_THAT(Standings(), testing::ElementsAre(kDraining, kOpen, kSilent));
}

TEST_F(OutlookTest, BetweenTwoThatAreApartAnOperatorChooses) {
  view.nodes.erase(kThird);
  EXPECT_FALSE(outlook.IsCutOff(view));
  view.nodes[kSelf].draining = true;
  EXPECT_THAT(Standings(), testing::ElementsAre(kDraining, kOpen));
}

}  // namespace
}  // namespace umwelt::cluster
