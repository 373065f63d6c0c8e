#include "services/rpc/concurrency_limiter.h"

#include <future>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "services/net/throttle.h"

namespace umwelt {
namespace {

TEST(ConcurrencyLimiterTest, AFloodFromOneOriginNeitherShutsOutNorDelaysAnother) {
  std::promise<void> all_have_come;
  std::promise<void> all_are_served;
  ConcurrencyLimiter limiter(/*max_running=*/1, /*max_waiting=*/4);
  limiter.Post("flood", [&](const absl::Status&) { all_have_come.get_future().wait(); });
  std::vector<std::string> served;
  std::vector<std::string> refused;
  const auto arrive = [&](const std::string& origin, int number) {
    limiter.Post(origin, [&, name = origin + std::to_string(number)](const absl::Status& admitted) {
      EXPECT_NE(admitted.ok(), RetryDelayOf(admitted).has_value());
      (admitted.ok() ? served : refused).push_back(name);
      if (served.size() == 4) all_are_served.set_value();
    });
  };
  for (int number = 1; number <= 5; ++number) arrive("flood", number);
  arrive("ann", 1);
  all_have_come.set_value();
  all_are_served.get_future().wait();
  EXPECT_THAT(refused, testing::ElementsAre("flood5", "flood4"));
  EXPECT_THAT(served, testing::ElementsAre("flood1", "ann1", "flood2", "flood3"));
}

TEST(ConcurrencyLimiterTest, WhoeverStillWaitsAtItsDeadlineIsToldWhenToTryAgain) {
  std::promise<void> all_have_come;
  std::promise<absl::Status> overdue;
  std::promise<absl::Status> unhurried;
  ConcurrencyLimiter limiter(/*max_running=*/1, /*max_waiting=*/4);
  limiter.Post("ann", [&](const absl::Status&) { all_have_come.get_future().wait(); });
  limiter.Post("bob", [](const absl::Status&) {});
  limiter.Post(
      "cyd", [&](const absl::Status& admitted) { overdue.set_value(admitted); },
      ConcurrencyLimiter::Deadline());
  limiter.Post("dot", [&](const absl::Status& admitted) { unhurried.set_value(admitted); });
  all_have_come.set_value();
  EXPECT_TRUE(RetryDelayOf(overdue.get_future().get()).has_value());
  EXPECT_EQ(unhurried.get_future().get(), absl::OkStatus());
}

}  // namespace
}  // namespace umwelt
