#include <functional>
#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "services/cluster/member/renewal_history.h"
#include "services/cluster/shards/lease_gate.h"

namespace umwelt::cluster {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class RenewalHistoryTest : public testing::Test {
 protected:
  static constexpr NodeId kOther{2};

  // Renews now, and at each interval until `span` has passed.
  void RenewFor(Millis span) {
    for (const Instant end = now + span;; now += kRenewalInterval) {
      renewals.Renewed(now, now, {{kOther, count}});
      if (now >= end) return;
    }
  }

  void HearPeersFor(Millis span) {
    for (const Instant end = now + span;; now += kRenewalInterval) {
      renewals.PeerRenewed(now);
      if (now >= end) return;
    }
  }

  RenewalHistory renewals;
  Instant now;
  // The other node's.
  uint64_t count = 7;
};

TEST_F(RenewalHistoryTest, ALeaseEndsOnceItsCountHasStoodStillForThatLong) {
  for (int lease = 0; lease < 2; ++lease, ++count) {
    RenewFor(kLease - kRenewalInterval);
    EXPECT_THAT(renewals.Overdue({kOther}), IsEmpty());
    RenewFor(kRenewalInterval);
    EXPECT_THAT(renewals.Overdue({kOther}), ElementsAre(Eviction{kOther, count, false}));
  }
}

TEST_F(RenewalHistoryTest, ANodeWithNoLinkHasTheShortLeaseIfItIsDisconnected) {
  RenewFor(kShortLease - kRenewalInterval);
  EXPECT_THAT(renewals.Overdue({}), IsEmpty());
  RenewFor(kRenewalInterval);
  EXPECT_THAT(renewals.Overdue({}), ElementsAre(Eviction{kOther, count, true}));
  RenewFor(kLease - kShortLease);
  EXPECT_THAT(renewals.Overdue({}), ElementsAre(Eviction{kOther, count, false}));
}

TEST_F(RenewalHistoryTest, AnOutageOfTheDatabaseHardlyCounts) {
  RenewFor(Millis(0));
  now += 10 * kLease;
  RenewFor(kLease / 2);
  EXPECT_THAT(renewals.Overdue({kOther}), IsEmpty());
}

TEST_F(RenewalHistoryTest, TheWaitForAnAnswerDoesNotCount) {
  // The other node may have renewed just before the answer came.
  renewals.Renewed(now, now + kRenewalInterval, {{kOther, count}});
  now += kRenewalInterval;
  RenewFor(kLease - kRenewalInterval);
  EXPECT_THAT(renewals.Overdue({kOther}), IsEmpty());
}

TEST_F(RenewalHistoryTest, ANodeIsBehindOnlyWhileOthersGoOnRenewingWithoutIt) {
  // An outage, at either end of which a peer happens to be the quicker.
  HearPeersFor(Millis(0));
  now += 6 * kLease;
  HearPeersFor(kRenewalInterval);
  EXPECT_EQ(renewals.behind(), kRenewalInterval);
  HearPeersFor(kLease);
  EXPECT_EQ(renewals.behind(), kRenewalInterval + kLease);
  RenewFor(Millis(0));
  EXPECT_EQ(renewals.behind(), Millis(0));
}

TEST(LeaseGates, BlockFromTheDeadlineUntilTheyAreExtendedOrClosed) {
  const Instant deadline = Instant() + kLease;
  LeaseGate gate(deadline);
  EXPECT_FALSE(gate.BlocksAt(deadline - Millis(1)));
  EXPECT_TRUE(gate.BlocksAt(deadline));
  gate.SetDeadline(deadline + kLease);
  EXPECT_FALSE(gate.BlocksAt(deadline));
  EXPECT_TRUE(gate.BlocksAt(deadline + kLease));
  gate.Close();
  EXPECT_FALSE(gate.BlocksAt(deadline + kLease));
}

TEST(LeaseGates, TellAWaitingActorWhetherItMayGoOn) {
  for (const bool extended : {true, false}) {
    LeaseGate gate(Instant::min());
    auto actor = std::async(std::launch::async, [&] { return gate.Pass(/*counted=*/true); });
    while (gate.messages() == 0) std::this_thread::yield();
    gate.SetDeadline(Instant());  // Still in the past.
    if (extended) {
      gate.SetDeadline(kNoDeadline);
    } else {
      gate.Close();
    }
    EXPECT_EQ(actor.get(), extended);
  }
}

}  // namespace
}  // namespace umwelt::cluster
