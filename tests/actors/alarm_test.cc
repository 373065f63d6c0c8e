#include "actors/alarm.h"

#include <chrono>
#include <future>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>
#include <gtest/gtest.h>

#include "actors/scheduler.h"

namespace umwelt {
namespace {

struct AlarmLog {
  std::vector<int> rung;
  std::promise<void> destroyed;
};

int NumberFor(uint64_t tag) { return static_cast<int>(tag); }

// Sets its alarm twice over, and again when it rings. At the second ring it ends, with one set.
class Sleeper : public caf::event_based_actor {
 public:
  Sleeper(caf::actor_config& config, AlarmLog* log) : event_based_actor(config), log_(log) {}
  ~Sleeper() override { log_->destroyed.set_value(); }

  caf::behavior make_behavior() override {
    SetAlarm(*this, std::chrono::hours(100), 1);
    SetAlarm(*this, std::chrono::milliseconds(1), 2);
    return {[this](int tag) {
      log_->rung.push_back(tag);
      if (tag == 2) return SetAlarm(*this, std::chrono::milliseconds(1), 3);
      SetAlarm(*this, std::chrono::hours(100), 4);
      quit();
    }};
  }

 private:
  AlarmLog* log_;
};

TEST(Alarms, AreReplacedAndDoNotKeepAnActorThatHasEnded) {
  for (const bool local : {true, false}) {
    AlarmLog log;
    caf::actor_system_config config;
    config.set("scheduler.max-threads", size_t{2});
    config.set("scheduler.policy", caf::atom("sharing"));
    if (local) UseLocalScheduler(config, std::chrono::milliseconds(2));
    caf::actor_system system(config);
    system.spawn<WithAlarm<Sleeper, NumberFor>>(&log);
    EXPECT_EQ(log.destroyed.get_future().wait_for(std::chrono::seconds(60)),
              std::future_status::ready);
    EXPECT_EQ(log.rung, std::vector({2, 3}));
  }
}

}  // namespace
}  // namespace umwelt
