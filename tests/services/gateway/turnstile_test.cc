#include "services/gateway/turnstile.h"

#include <future>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "services/gateway/throttle.h"
#include "tests/support/process.h"

namespace umwelt {
namespace {

TEST(TurnstileTest, AFloodFromOneOriginNeitherShutsOutNorDelaysAnother) {
  Turnstile turnstile(/*max_running=*/1, /*max_waiting=*/4);
  std::vector<std::string> served;
  const auto arrive = [&](const std::string& origin) {
    return std::async(std::launch::async, [&, origin] {
      return turnstile.Pass(origin, [&] {
        served.push_back(origin);
        return absl::OkStatus();
      });
    });
  };
  std::vector<std::future<absl::Status>> flood;
  std::future<absl::Status> ann;
  const absl::Status first = turnstile.Pass("flood", [&] {
    while (flood.size() < 4) {
      flood.push_back(arrive("flood"));
      EXPECT_TRUE(Eventually([&] { return turnstile.waiting() == flood.size(); }));
    }
    EXPECT_TRUE(RetryDelayOf(arrive("flood").get()).has_value());
    ann = arrive("ann");
    EXPECT_TRUE(RetryDelayOf(flood.back().get()).has_value());
    flood.pop_back();
    return absl::OkStatus();
  });
  EXPECT_EQ(first, absl::OkStatus());
  EXPECT_EQ(ann.get(), absl::OkStatus());
  for (auto& each : flood) EXPECT_EQ(each.get(), absl::OkStatus());
  EXPECT_THAT(served, testing::ElementsAre("flood", "ann", "flood", "flood"));
}

}  // namespace
}  // namespace umwelt
