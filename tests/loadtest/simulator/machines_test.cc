// The simulated processes, clocks and connections, on which every seed's verdict rests.
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "actors/platform/threads.h"
#include "loadtest/simulator/machines/network.h"

namespace umwelt::sim {
namespace {

using std::chrono::seconds;

class SimulatedMachines : public testing::Test {
 protected:
  // From `far`'s host to `near`'s. Returns both ends.
  std::pair<SocketPtr, SocketPtr> Connect() {
    std::pair<SocketPtr, SocketPtr> ends;
    network.Listen(far, Port::kGame, [&](SocketPtr socket) { ends.second = std::move(socket); });
    near.StartThread("dial", [&] {
      ends.first = network.Connect(far.host(), Port::kGame, seconds(1)).value();
    })();
    return ends;
  }

  Scheduler scheduler{1};
  Network network{scheduler, Millis(1)};
  Process& near = scheduler.NewProcess("near", 0);
  Process& far = scheduler.NewProcess("far", 1);
};

TEST_F(SimulatedMachines, AProcessSleepsByItsOwnClock) {
  near.SetClockRate(2);
  scheduler.Run([&] { near.StartThread("sleep", [] { SleepFor(std::chrono::hours(2)); })(); });
  EXPECT_EQ(std::chrono::round<seconds>(scheduler.now()), std::chrono::hours(1));
}

TEST_F(SimulatedMachines, AFrozenProcessRunsOnlyOnceItIsThawed) {
  std::optional<Span> woke;
  scheduler.Run([&] {
    const auto join = near.StartThread("sleep", [&] {
      SleepFor(seconds(1));
      woke = scheduler.now();
    });
    scheduler.Sleep(Millis(500));
    near.Freeze();
    scheduler.Sleep(Millis(9500));
    EXPECT_EQ(woke, std::nullopt);
    near.Thaw();
    join();
  });
  EXPECT_EQ(std::chrono::round<seconds>(woke.value_or(Span())), seconds(10));
}

TEST_F(SimulatedMachines, ACutHoldsOneDirectionAndKeepsItsOrder) {
  scheduler.Run([&] {
    const auto [dialled, accepted] = Connect();
    network.Cut({near.host(), far.host()});
    for (const char* bytes : {"one", "two", "three"}) dialled->Send(std::string(bytes));
    accepted->Send(std::string("back"));
    EXPECT_EQ(dialled->Receive(), "back");
    EXPECT_EQ(accepted->Receive(scheduler.now() + seconds(60)), std::nullopt);

    network.Mend({near.host(), far.host()});
    for (const char* bytes : {"one", "two", "three"}) EXPECT_EQ(accepted->Receive(), bytes);
  });
}

TEST_F(SimulatedMachines, AKillClosesConnectionsAfterWhatWasSent) {
  scheduler.Run([&] {
    const auto [dialled, accepted] = Connect();
    accepted->Send(std::string("last words"));
    network.Kill(far);
    EXPECT_EQ(dialled->Receive(), "last words");
    EXPECT_EQ(dialled->Receive(), std::nullopt);
    EXPECT_TRUE(dialled->ended());
    EXPECT_FALSE(network.Connect(far.host(), Port::kGame, seconds(1)).ok());
  });
}

TEST(SimulatedScheduler, OrdersThreadsByTheSeedAlone) {
  const auto order = [](uint64_t seed) {
    std::string letters;
    Scheduler(seed).Run([&] {
      std::vector<Thread> threads;
      for (char letter = 'a'; letter <= 'z'; ++letter)
        threads.emplace_back("letter", [&letters, letter] { letters += letter; });
    });
    return letters;
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

}  // namespace
}  // namespace umwelt::sim
