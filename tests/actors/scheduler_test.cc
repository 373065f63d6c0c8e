#include "actors/scheduler.h"

#include <atomic>
#include <future>
#include <latch>
#include <set>
#include <thread>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>
#include <gtest/gtest.h>

namespace umwelt {
namespace {

using std::chrono::milliseconds;

class Scheduling {
 public:
  explicit Scheduling(size_t threads) : system_(Configured(threads)) {}

  // An actor that hands each number to `take`, and ends when nobody knows of it.
  template <typename Take>
  caf::actor Spawn(const Take& take) {
    // It is an argument, because CAF reads through a null pointer for an actor that has none.
    return system_.spawn<caf::lazy_init>(
        [](caf::event_based_actor* self, const Take& own) -> caf::behavior {
          return {[=](int number) { own(*self, number); }};
        },
        take);
  }

 private:
  caf::actor_system_config& Configured(size_t threads) {
    config_.set("scheduler.max-threads", threads);
    config_.set("scheduler.max-throughput", size_t{32});
    UseLocalScheduler(config_, milliseconds(2));
    return config_;
  }

  caf::actor_system_config config_;
  caf::actor_system system_;
};

TEST(LocalScheduling, KeepsAChainOfMessagesOnOneThread) {
  std::set<std::thread::id> threads;
  std::promise<void> done;
  Scheduling system(4);
  caf::actor next = system.Spawn([&](auto& /*self*/, int /*number*/) { done.set_value(); });
  for (int link = 0; link < 100; ++link) {
    next = system.Spawn([&, next](auto& /*self*/, int number) {
      threads.insert(std::this_thread::get_id());
      caf::anon_send(next, number);
    });
  }
  caf::anon_send(next, 0);
  done.get_future().wait();
  EXPECT_EQ(threads.size(), 1);
}

TEST(LocalScheduling, DeliversDelayedMessagesInOrderAndNeverEarly) {
  std::vector<int> delays;
  std::promise<void> done;
  Scheduling system(1);
  const auto start = std::chrono::steady_clock::now();
  const caf::actor actor = system.Spawn([&](caf::event_based_actor& self, int delay) {
    if (delay < 0) {
      for (const int each : {30, 0, 21, 20, 9})
        self.scheduled_send(&self, start + milliseconds(each), each);
      return;
    }
    EXPECT_GE(std::chrono::steady_clock::now() - start, milliseconds(delay));
    delays.push_back(delay);
    if (delays.size() == 5) done.set_value();
  });
  caf::anon_send(actor, -1);
  done.get_future().wait();
  EXPECT_EQ(delays, std::vector({0, 9, 20, 21, 30}));
}

TEST(LocalScheduling, RingsATimerWhileTheWorkerThatSetItIsBlocked) {
  std::promise<void> rung;
  std::promise<std::future_status> seen;
  Scheduling system(2);
  const caf::actor bell = system.Spawn([&](auto& /*self*/, int /*number*/) { rung.set_value(); });
  const caf::actor sleeper = system.Spawn([&](caf::event_based_actor& self, int number) {
    self.delayed_send(bell, milliseconds(5), number);
    seen.set_value(rung.get_future().wait_for(std::chrono::seconds(30)));
  });
  caf::anon_send(sleeper, 0);
  EXPECT_EQ(seen.get_future().get(), std::future_status::ready);
}

TEST(LocalScheduling, LetsNoEndlessExchangeStarveOtherActorsOrTimers) {
  std::atomic<int> others = 0;
  std::promise<int> ended;
  Scheduling system(1);
  const auto bounce = [&](caf::event_based_actor& self, int count) {
    if (others == 2) return ended.set_value(count);
    self.send(caf::actor_cast<caf::actor>(self.current_sender()), count + 1);
  };
  const caf::actor ping = system.Spawn(bounce);
  const caf::actor pong = system.Spawn(bounce);
  const caf::actor other = system.Spawn([&](caf::event_based_actor& self, int first) {
    ++others;
    if (first != 0) self.delayed_send(&self, milliseconds(5), 0);
  });
  caf::send_as(ping, pong, 0);
  caf::anon_send(other, 1);
  EXPECT_GT(ended.get_future().get(), 0);
}

TEST(LocalScheduling, LosesNothingThatManyThreadsSendAtOnce) {
  constexpr int kSenders = 4;
  constexpr int kEach = 2000;
  std::atomic<int> sum = 0;
  std::latch taken(ptrdiff_t{kSenders} * kEach);
  Scheduling system(3);
  std::vector<caf::actor> actors(16);
  for (caf::actor& actor : actors) {
    actor = system.Spawn([&](auto& /*self*/, int number) {
      sum += number;
      taken.count_down();
    });
  }
  std::vector<std::jthread> senders(kSenders);
  for (std::jthread& sender : senders) {
    sender = std::jthread([&] {
      for (int i = 0; i < kEach; ++i) caf::anon_send(actors[i % actors.size()], i);
    });
  }
  taken.wait();
  EXPECT_EQ(sum, kSenders * kEach * (kEach - 1) / 2);
}

}  // namespace
}  // namespace umwelt
