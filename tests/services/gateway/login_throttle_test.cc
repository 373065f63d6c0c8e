#include "services/gateway/accounts/login_throttle.h"

#include <gtest/gtest.h>

namespace umwelt {
namespace {

constexpr Instant kMidday(std::chrono::hours(12));

TEST(LoginThrottleTest, ByDefaultOneGuesserNeverHoldsBackAnother) {
  const GatewayOptions options;
  LoginThrottle throttle(options.account_attempts, options.account_attempts_anywhere);
  for (Instant now = kMidday; now < kMidday + std::chrono::days(1);) {
    throttle.Failed("ann", "stranger", now);
    ASSERT_EQ(throttle.Wait("ann", "hotel", now), Millis(0));
    now += throttle.Wait("ann", "stranger", now);
  }
}

TEST(LoginThrottleTest, ByDefaultAnyNumberOfAddressesGet460GuessesInAnHour) {
  const GatewayOptions options;
  LoginThrottle throttle(options.account_attempts, options.account_attempts_anywhere);
  throttle.Succeeded("ann", "home");
  int guesses = 0;
  for (int tick = 0; tick <= 36'000; ++tick) {
    const Instant now = kMidday + tick * Millis(100);
    if (throttle.Wait("ann", std::to_string(tick), now) > Millis(0)) continue;
    throttle.Failed("ann", std::to_string(tick), now);
    ++guesses;
    ASSERT_EQ(throttle.Wait("ann", "home", now), Millis(0));
  }
  EXPECT_EQ(guesses, 460);
}

TEST(LoginThrottleTest, RemembersOnlyTheLatestLogins) {
  LoginThrottle throttle({.burst = 10}, {.burst = 1}, /*max_keys=*/100);
  for (int i = 0; i < 1000; ++i) throttle.Succeeded("ann", std::to_string(i));
  throttle.Failed("ann", "stranger", kMidday);
  EXPECT_EQ(throttle.Wait("ann", "950", kMidday), Millis(0));
  EXPECT_GT(throttle.Wait("ann", "899", kMidday), Millis(0));
}

}  // namespace
}  // namespace umwelt
