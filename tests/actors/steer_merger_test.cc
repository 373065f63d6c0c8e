#include "actors/steer_merger.h"

#include <cstdint>

#include <gtest/gtest.h>

namespace umwelt {
namespace {

v1::Steer SteerNumbered(uint32_t number) {
  v1::Steer steer;
  steer.set_number(number);
  return steer;
}

TEST(SteerMerger, AMailboxHoldsOnlyTheLatest) {
  SteerMerger merger;
  const auto posted = merger.Offer(SteerNumbered(1));
  EXPECT_EQ(merger.Offer(SteerNumbered(2)), nullptr);
  EXPECT_EQ(posted->Take().number(), 2);
  EXPECT_NE(merger.Offer(SteerNumbered(3)), nullptr);
  // That message was dropped unread.
  EXPECT_NE(merger.Offer(SteerNumbered(4)), nullptr);
}

TEST(SteerMerger, ASteerAfterABreakLeavesTheOneBeforeItAlone) {
  SteerMerger merger;
  const auto posted = merger.Offer(SteerNumbered(1));
  merger.Break();
  EXPECT_NE(merger.Offer(SteerNumbered(2)), nullptr);
  EXPECT_EQ(posted->Take().number(), 1);
}

}  // namespace
}  // namespace umwelt
