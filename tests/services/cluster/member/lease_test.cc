#include <functional>
#include <future>
#include <thread>

#include <gtest/gtest.h>

#include "services/cluster/member/renewal_history.h"
#include "services/cluster/shards/lease_gate.h"

namespace umwelt::cluster {
namespace {

class RenewalHistoryTest : public testing::Test {
 protected:
  // Does something at every round, from now until `span` has passed.
  void For(Millis span, const std::function<void()>& each) {
    for (const SteadyTime end = now + span; now <= end; now += kRoundInterval) each();
  }
  void RenewFor(Millis span) {
    For(span, [this] { EXPECT_EQ(renewals.Renewed(now), now + kLease); });
  }
  void HearPeersFor(Millis span) {
    For(span, [this] { renewals.PeerRenewed(now); });
  }

  RenewalHistory renewals;
  SteadyTime now;
};

TEST_F(RenewalHistoryTest, ANodeEvictsOnlyAfterAWholeLeaseOfRenewals) {
  for (const bool frozen : {false, true, false}) {
    RenewFor(kLease - kRoundInterval);
    EXPECT_FALSE(renewals.MayEvict());
    RenewFor(Millis(0));
    EXPECT_TRUE(renewals.MayEvict());
    if (frozen) {
      now += kSilenceTimeout;
    } else {
      renewals.Failed();
    }
  }
}

TEST_F(RenewalHistoryTest, ANodeIsCutOffOnlyIfOthersGoOnRenewingWithoutIt) {
  // An outage, at either end of which a peer happens to be the quicker.
  HearPeersFor(Millis(0));
  now += 6 * kLease;
  HearPeersFor(kSilenceTimeout);
  EXPECT_FALSE(renewals.IsCutOff());
  HearPeersFor(kLease);
  EXPECT_TRUE(renewals.IsCutOff());
  RenewFor(Millis(0));
  EXPECT_FALSE(renewals.IsCutOff());
}

TEST(LeaseGates, BlockFromTheDeadlineUntilTheyAreExtendedOrClosed) {
  const SteadyTime deadline = SteadyTime() + kLease;
  LeaseGate gate(deadline);
  EXPECT_FALSE(gate.BlocksAt(deadline - Millis(1)));
  EXPECT_TRUE(gate.BlocksAt(deadline));
  gate.Extend(deadline + kLease);
  EXPECT_FALSE(gate.BlocksAt(deadline));
  EXPECT_TRUE(gate.BlocksAt(deadline + kLease));
  gate.Close();
  EXPECT_FALSE(gate.BlocksAt(deadline + kLease));
}

TEST(LeaseGates, TellAWaitingActorWhetherItMayGoOn) {
  for (const bool extended : {true, false}) {
    LeaseGate gate(SteadyTime::min());
    auto actor = std::async(std::launch::async, [&] { return gate.Pass(/*counted=*/true); });
    while (gate.messages() == 0) std::this_thread::yield();
    gate.Extend(SteadyTime());  // Still in the past.
    if (extended) {
      gate.Extend(kNoDeadline);
    } else {
      gate.Close();
    }
    EXPECT_EQ(actor.get(), extended);
  }
}

}  // namespace
}  // namespace umwelt::cluster
