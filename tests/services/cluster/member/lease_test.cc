#include <future>

#include <gtest/gtest.h>

#include "services/cluster/member/renewal_history.h"

namespace umwelt::cluster {
namespace {

class TenureTest : public testing::Test {
 protected:
  // Does something at every round, from now until `span` has passed.
  void For(Millis span, const std::function<void()>& each) {
    for (const Expiry end = now + span; now <= end; now += kRoundInterval) each();
  }
  void RenewFor(Millis span) {
    For(span, [this] { EXPECT_EQ(tenure.Renewed(now), now + kLease); });
  }
  void HearPeersFor(Millis span) {
    For(span, [this] { tenure.PeerRenewed(now); });
  }

  Tenure tenure;
  Expiry now;
};

TEST_F(TenureTest, ANodeEvictsOnlyAfterAWholeLeaseOfRenewals) {
  for (const bool frozen : {false, true, false}) {
    RenewFor(kLease - kRoundInterval);
    EXPECT_FALSE(tenure.MayEvict());
    RenewFor(Millis(0));
    EXPECT_TRUE(tenure.MayEvict());
    if (frozen) {
      now += kSilence;
    } else {
      tenure.Failed();
    }
  }
}

TEST_F(TenureTest, ANodeIsCutOffOnlyIfOthersGoOnRenewingWithoutIt) {
  // An outage, at either end of which a peer happens to be the quicker.
  HearPeersFor(Millis(0));
  now += 6 * kLease;
  HearPeersFor(kSilence);
  EXPECT_FALSE(tenure.IsCutOff());
  HearPeersFor(kLease);
  EXPECT_TRUE(tenure.IsCutOff());
  RenewFor(Millis(0));
  EXPECT_FALSE(tenure.IsCutOff());
}

TEST(Permits, ThatHaveExpiredHoldAnActorUntilTheyAreExtendedOrRevoked) {
  for (const bool extended : {true, false}) {
    Permit permit(std::chrono::steady_clock::now());
    auto actor = std::async(std::launch::async, [&] { return permit.Await(/*counted=*/true); });
    permit.Extend(std::chrono::steady_clock::now());
    EXPECT_EQ(actor.wait_for(Millis(20)), std::future_status::timeout);
    if (extended) {
      permit.Extend(kNoExpiry);
    } else {
      permit.Revoke();
    }
    EXPECT_EQ(actor.get(), extended);
  }
}

}  // namespace
}  // namespace umwelt::cluster
