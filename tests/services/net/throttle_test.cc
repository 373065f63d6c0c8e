#include "services/net/throttle.h"

#include <gtest/gtest.h>

namespace umwelt {
namespace {

constexpr Instant kNoon(std::chrono::hours(12));

TEST(ThrottleTest, ABurstThenTheRateAndNoSavingUp) {
  Throttle throttle({.per_second = 20, .burst = 40});
  for (const Instant now : {kNoon, kNoon + std::chrono::hours(1)}) {
    for (int i = 0; i < 40; ++i) {
      ASSERT_EQ(throttle.Wait("ann", now), Millis(0));
      throttle.Charge("ann", now);
    }
    EXPECT_EQ(throttle.Wait("ann", now), Millis(50));
    EXPECT_EQ(throttle.Wait("ann", now + Millis(50)), Millis(0));
    EXPECT_EQ(throttle.Wait("bob", now), Millis(0));
  }
}

TEST(ThrottleTest, AFloodOfKeysNeitherGrowsItNorFreesAnOffender) {
  Throttle throttle({.per_second = 1, .burst = 3}, /*max_keys=*/100);
  for (int i = 0; i < 3; ++i) throttle.Charge("offender", kNoon);
  for (int i = 0; i < 10'000; ++i) {
    throttle.Charge(std::to_string(i), kNoon);
    ASSERT_LE(throttle.size(), 100);
  }
  EXPECT_EQ(throttle.Wait("offender", kNoon), Millis(1000));
}

TEST(ThrottleTest, ARefusalSaysWhenToTryAgain) {
  const absl::Status refusal = TryAgainIn(Millis(1250), "busy");
  EXPECT_EQ(refusal.message(), "busy; try again in 2 s");
  EXPECT_EQ(RetryDelayOf(refusal), Millis(1250));
  EXPECT_EQ(RetryDelayOf(absl::ResourceExhaustedError("too large")), std::nullopt);
}

}  // namespace
}  // namespace umwelt
