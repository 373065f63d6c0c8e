// Scripts, through the real binary.
#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

// The sample world's own shop, with a customer for each ware.
constexpr std::string_view kBazaar = R"(format: 1
playable: [{kind: human, start: bazaar, kit: [{kind: coin, count: 5}]}]
kinds:
  coin: {is: item, mass: 5 g}
  pedlar: {is: human}
  stall: {container: true, capacity: 100 l}
  ware: {is: item, mass: 100 g, properties: {price: 3}}
  fan: {is: ware}
  comb: {is: ware}
  bell: {is: ware}
places:
  bazaar: {size: [4, 4], population: [pedlar, {kind: stall, contents: [fan, comb, bell]}]}
)";

// Buys its ware and sells it back, over and over.
class ShopCustomer {
 public:
  ShopCustomer(const Server& server, std::string ware)
      : ware_(std::move(ware)), name_("Buyer-" + ware_), token_(server.Token(name_)) {}

  // The welcome tells whether the trade that had no result was made.
  void Resume(const Server& server) {
    const uint64_t next = client_.emplace(server, token_).welcome.next_command_id();
    ASSERT_GT(next, answered_) << name_ << "'s trade is forgotten";
    if (std::exchange(in_doubt_, false) && next > answered_ + 1) Traded();
    EXPECT_THAT(server.Contents(name_),
                testing::UnorderedElementsAreArray(owns_ ? Words{ware_, "coin", "coin"}
                                                         : Words(5, "coin")));
  }

  void TradeUntilCutOff(std::atomic<int>& trades) {
    for (;; ++trades) {
      in_doubt_ = true;
      const auto result = client_->Await(client_->Send((owns_ ? "sell " : "buy ") + ware_));
      if (!result) return;
      ASSERT_EQ(result->outcome(), v1::OUTCOME_OK) << result->message();
      client_->acknowledge = result->command_id();
      Traded();
    }
  }

 private:
  void Traded() {
    ++answered_;
    owns_ = !owns_;
  }

  const std::string ware_, name_, token_;
  std::optional<Client> client_;
  uint64_t answered_ = 0;
  bool owns_ = false;
  bool in_doubt_ = false;
};

TEST(Crash, SplitsLosesAndDoublesNoScriptedTrade) {
  constexpr int kKills = 10;
  constexpr int kLeastPerKill = 30;
  constexpr int kMostDelayMicros = 5000;
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const TempDir world;
  world.Put("world.yaml", kBazaar);
  world.Put("scripts/shop.lua", ReadWholeFile(SourcePath("deploy/worlds/sample/scripts/shop.lua")));
  Server server(world.path());
  const Invocation serve =
      server.Serve({"--commands-per-second=10000", "--flush-ms=1", "--linger-seconds=3600"});
  server.Start(serve);
  std::vector<std::unique_ptr<ShopCustomer>> hagglers;
  for (const char* ware : {"fan", "comb", "bell"})
    hagglers.emplace_back(std::make_unique<ShopCustomer>(server, ware))->Resume(server);

  for (int kill = 1; kill <= kKills && !HasFailure(); ++kill) {
    SCOPED_TRACE(fmt::format("kill {}", kill));
    std::atomic<int> trades = 0;
    {
      std::vector<std::jthread> trading;
      trading.reserve(hagglers.size());
      for (const auto& each : hagglers)
        trading.emplace_back(&ShopCustomer::TradeUntilCutOff, &*each, std::ref(trades));
      EXPECT_TRUE(Eventually([&] { return trades >= kLeastPerKill; }));
      // An answer that is sent before its commit shows only if commits are held up.
      if (kill % 2 == 0) {
        server.process().LimitFileSize(0);
        EXPECT_TRUE(Eventually([&] { return server.Get("/readyz").status != 200; }));
      }
      // This sleep only picks a random moment for the kill.
      std::this_thread::sleep_for(std::chrono::microseconds(random() % kMostDelayMicros));
      server.process().Signal(SIGKILL);
    }
    ASSERT_EQ(server.process().Wait().status, -SIGKILL);
    const v1::AuditReport audit = server.Audit();
    EXPECT_THAT(audit.problems(), testing::IsEmpty());
    using testing::Pair;
    EXPECT_THAT(audit.population(), testing::IsSupersetOf({Pair("coin", 15), Pair("fan", 1),
                                                           Pair("comb", 1), Pair("bell", 1)}));
    server.Start(serve);
    for (const auto& each : hagglers) ASSERT_NO_FATAL_FAILURE(each->Resume(server));
  }
}

TEST(Scripts, AVerbIsListedAndItsFaultsAreLoggedOnceAndCounted) {
  const TempDir world;
  world.Put("world.yaml", kBazaar);
  world.Put("scripts/spin.lua", R"(verb "spin" { forms = "spin", help = "Spin.", run = function()
    while true do end
  end })");
  Server server(world.path());
  server.Start();

  v1::DescribeResponse described;
  ASSERT_TRUE(v1::Game::NewStub(ChannelTo(server.ports().listen()))
                  ->Describe(CallWithTimeout().get(), {}, &described)
                  .ok());
  Words names;
  for (const v1::VerbInfo& verb : described.verbs()) names.push_back(verb.name());
  EXPECT_EQ(std::ranges::count(names, "look"), 1);
  EXPECT_EQ(std::ranges::count(names, "graze"), 0);
  EXPECT_EQ(names.back(), "spin");

  EXPECT_THAT(server.Play("Ann", "spin\nspin\nsay still here\n").out, HasSubstr("still here"));
  EXPECT_EQ(server.Metric(R"(umwelt_script_faults_total{cause="instructions"})"), 2);
  const std::string log = server.Stop().err;
  EXPECT_THAT(log, HasSubstr(R"(at=scripts/spin.lua:2 why="it ran out of instructions")"));
  EXPECT_EQ(log.find("script failed"), log.rfind("script failed"));
}

TEST(Scripts, ThatFailMakeASimulationFail) {
  const TempDir world;
  world.Put("world.yaml", kBazaar);
  world.Put("scripts/typo.lua", R"(place "bazaar" { start = function() error("oops") end })");
  const ProcessResult run = Umwelt({"simulate", world.path(), "--seconds=5", "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, testing::ContainsRegex(R"("script_?[fF]aults": ?3)"));
  EXPECT_THAT(run.err, HasSubstr("at=scripts/typo.lua:1"));
  EXPECT_THAT(run.err, HasSubstr("3 of the calls of scripts failed"));
}

TEST(Scripts, OneSeedGivesOneDigest) {
  const TempDir world;
  world.Put("world.yaml", kBazaar);
  world.Put("scripts/churn.lua", R"(place "bazaar" {
    start = function(self) self:schedule("churn", 1) end,
    timers = { churn = function(self)
      local seen, trail = { [tostring({})] = 1, [tostring(print)] = 1 }, ""
      for i = 1, 20 do seen["k" .. math.random(1000)] = i end
      for _, thing in ipairs(self:all()) do seen[thing] = thing.kind end
      for i = 1, 20 do seen[{}] = i end
      for _, value in pairs(seen) do trail = trail .. value end
      self.trail = trail .. tostring(seen)
      self:schedule("churn", 1)
    end } })");
  const auto simulate = [&](const char* seed) {
    const ProcessResult run =
        Umwelt({"simulate", world.path(), "--seconds=5", "--json", "--seed", seed});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.err, testing::Not(HasSubstr("script failed")));
    return run.out;
  };
  EXPECT_EQ(simulate("1"), simulate("1"));
  EXPECT_NE(simulate("1"), simulate("2"));
}

}  // namespace
}  // namespace umwelt
