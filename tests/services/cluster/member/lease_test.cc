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
    For(span, [this] { EXPECT_EQ(renewals.Renewed(now), now + kLease); });
  }
  void HearPeersFor(Millis span) {
    For(span, [this] { renewals.PeerRenewed(now); });
  }

  RenewalHistory renewals;
  Expiry now;
};

TEST_F(TenureTest, ANodeEvictsOnlyAfterAWholeLeaseOfRenewals) {
  for (const bool frozen : {false, true, false}) {
    RenewFor(kLease - kRoundInterval);
    EXPECT_FALSE(renewals.MayEvict());
    RenewFor(Millis(0));
    EXPECT_TRUE(renewals.MayEvict());
    if (frozen) {
      now += kSilence;
    } else {
      renewals.Failed();
    }
  }
}

TEST_F(TenureTest, ANodeIsCutOffOnlyIfOthersGoOnRenewingWithoutIt) {
  // An outage, at either end of which a peer happens to be the quicker.
  HearPeersFor(Millis(0));
  now += 6 * kLease;
  HearPeersFor(kSilence);
  EXPECT_FALSE(renewals.IsCutOff());
  HearPeersFor(kLease);
  EXPECT_TRUE(renewals.IsCutOff());
  RenewFor(Millis(0));
  EXPECT_FALSE(renewals.IsCutOff());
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
