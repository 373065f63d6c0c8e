// Without ground a Place skips strides, and perception still follows motion within 200 ms.
#include <cstdint>
#include <string>
#include <utility>

#include "tests/play/perception/staging.h"

namespace umwelt {
namespace {

// Bob walks 18 m in a straight line, and is within 5 m of Ann from the fifth to the thirteenth.
constexpr int64_t kComesNearMs = 3571;
constexpr int64_t kHasPassedMs = 9286;

class PassingBy : public testing::Test {
 protected:
  PassingBy() { bob_.Send("walk to 9 3"); }

  void WaitUntil(int64_t ms) { world_.Wait(Millis(start_ms_ + ms - world_.now_ms())); }

  void ExpectSightOnlyWhileNear(const Guest& observer) {
    for (const auto& [ms, sees] : {std::pair(kComesNearMs - 10, false),
                                   {kComesNearMs + 200, true},
                                   {kHasPassedMs - 10, true},
                                   {kHasPassedMs + 200, false}}) {
      WaitUntil(ms);
      EXPECT_EQ(CountInScene(observer, "human"), sees ? 2 : 1) << ms;
    }
  }

  Stage world_{{{"Ann", 0, 0, "senses: {sight: {range: 5 m}}"},
                {"Bob", -9, 3, "senses: {sight: {range: 5 m}}"}},
               "",
               "size: [20, 20]"};
  Guest& ann_ = world_[0];
  Guest& bob_ = world_[1];
  const int64_t start_ms_ = world_.now_ms();
};

TEST_F(PassingBy, AWalkerIsSeenOnlyWhileInRange) { ExpectSightOnlyWhileNear(ann_); }

TEST_F(PassingBy, AWalkerSeesOnlyWhileInRange) { ExpectSightOnlyWhileNear(bob_); }

TEST_F(PassingBy, EyesThatOpenMeanwhileFollowTheRestOfTheWalk) {
  ann_("close eyes");
  WaitUntil(kComesNearMs - 500);
  ann_("open eyes");
  ExpectSightOnlyWhileNear(ann_);
}

TEST_F(PassingBy, EyesThatOpenTooLateSeeNothingOfIt) {
  ann_("close eyes");
  WaitUntil(kHasPassedMs + 200);
  ann_.bytes.clear();
  ann_("open eyes");
  EXPECT_EQ(ann_.bytes.find("Bob"), std::string::npos);
}

}  // namespace
}  // namespace umwelt
