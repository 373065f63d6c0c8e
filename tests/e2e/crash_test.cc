// What `kill -9` may and may not cost.
#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <random>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "loadtest/scenarios/trading/trade_checker.h"
#include "tests/e2e/client.h"

namespace umwelt {
namespace {

constexpr std::array kRing = {"market", "quay", "isle"};
constexpr std::array kGems = {"ruby", "opal", "pearl", "garnet", "topaz", "agate"};
// Each is both a player's name and its kind.
constexpr std::array kTraders = {"tinker", "tailor", "soldier", "sailor"};

struct TradeCounts {
  std::atomic<int> trades = 0;
  std::atomic<int> crossings = 0;
};

// A trader on bare streams, so that the test sees what a client library would hide.
class RawTrader {
 public:
  RawTrader(const Server& server, const std::string& name, unsigned seed, TradeCounts& counts)
      : trader_({name,
                 {kRing.begin(), kRing.end()},
                 {kGems.begin(), kGems.end()},
                 {kTraders.begin(), kTraders.end()}},
                seed),
        token_(server.Token(name, name)),
        counts_(counts) {}

  const load::TradeRecord& record() const { return trader_.record(); }

  // Learns from the welcome what became of the command that had no result.
  void Resume(const Server& server) {
    const uint64_t next = client_.emplace(server, token_).welcome.next_command_id();
    ASSERT_GT(next, record().last_hard_id) << record().name << "'s command is forgotten";
    if (const uint64_t id = std::exchange(in_doubt_, 0); id != 0 && id < next) {
      ASSERT_TRUE(client_->results.contains(id)) << record().name << "'s result is lost";
      HandleResult(client_->results.at(id));
    }
    client_->results.clear();
  }

  // As a client might that had missed all their results.
  void ResendTrades() {
    for (const auto& [id, line] : std::exchange(trades_, {})) {
      EXPECT_THAT(client_->Do(line, id),
                  testing::AnyOf(v1::OUTCOME_OK, v1::OUTCOME_ALREADY_ANSWERED));
    }
  }

  void PlayUntilCutOff() {
    while (true) {
      line_ = trader_.Next(client_->scene);
      in_doubt_ = client_->Send(line_);
      const std::optional<v1::Result> result = client_->Await(in_doubt_);
      if (!result) return;
      client_->acknowledge = in_doubt_;
      HandleResult(*result);
    }
  }

 private:
  void HandleResult(const v1::Result& result) {
    trader_.Answered(result);
    if (result.outcome() != v1::OUTCOME_OK) return;
    if (result.verb() != "go") trades_[result.command_id()] = line_;
    if (result.verb() == "give") ++counts_.trades;
    if (result.verb() == "go" && record().place != "quay") ++counts_.crossings;
  }

  load::Trader trader_;
  const std::string token_;
  TradeCounts& counts_;
  std::optional<Client> client_;
  std::string line_;
  uint64_t in_doubt_ = 0;
  std::map<uint64_t, std::string> trades_;
};

using Traders = std::vector<std::unique_ptr<RawTrader>>;

void ExpectTheWorldAsRecorded(const Server& server, const Traders& traders) {
  load::Stock opening;
  for (const char* gem : kGems) opening[{"market", gem}] = 1;
  std::vector<load::TradeRecord> records;
  for (const auto& trader : traders) records.push_back(trader->record());
  std::vector<v1::InspectResponse> places;
  places.reserve(kRing.size());
  for (const char* place : kRing) places.push_back(server.Inspect(place));
  EXPECT_THAT(load::Discrepancies(opening, records, load::ListEntities(places)),
              testing::IsEmpty());

  const v1::AuditReport audit = server.Audit();
  EXPECT_THAT(audit.problems(), testing::IsEmpty());
  for (const char* gem : kGems) {
    EXPECT_THAT(audit.population(), testing::Contains(testing::Pair(gem, 1)));
  }
}

// --gtest_random_seed picks other moves and other moments.
TEST(Crash, LosesAndDoublesNothingThatWasAcknowledged) {
  constexpr int kKills = 16;
  constexpr int kLeastPerKill = 20;
  constexpr int kMostDelayMicros = 5000;
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  Server server;
  const Invocation serve =
      server.Serve({"--commands-per-second=10000", "--flush-ms=1", "--linger-seconds=3600"});
  server.Start(serve);
  TradeCounts counts;
  Traders traders;
  for (const char* name : kTraders) {
    traders.push_back(std::make_unique<RawTrader>(server, name, random(), counts));
    traders.back()->Resume(server);
  }

  for (int kill = 1; kill <= kKills && !HasFailure(); ++kill) {
    SCOPED_TRACE(fmt::format("kill {}", kill));
    const int trades = counts.trades + kLeastPerKill;
    const int crossings = counts.crossings + kLeastPerKill;
    {
      std::vector<std::jthread> playing;
      for (const auto& trader : traders)
        playing.emplace_back(&RawTrader::PlayUntilCutOff, &*trader);
      EXPECT_TRUE(
          Eventually([&] { return counts.trades >= trades && counts.crossings >= crossings; }));
      // A commit is quicker than the answer's way to the client, so an answer sent too early shows
      // only if commits are held up.
      if (kill % 2 == 0) {
        server.process().LimitFileSize(0);
        EXPECT_TRUE(Eventually([&] { return server.Get("/readyz").status != 200; }));
      }
      // This sleep only picks a random moment for the kill.
      std::this_thread::sleep_for(std::chrono::microseconds(random() % kMostDelayMicros));
      server.process().Signal(SIGKILL);
    }
    ASSERT_EQ(server.process().Wait().status, -SIGKILL);
    EXPECT_THAT(server.Audit().problems(), testing::IsEmpty());

    server.Start(serve);
    for (const auto& trader : traders) ASSERT_NO_FATAL_FAILURE(trader->Resume(server));
    ExpectTheWorldAsRecorded(server, traders);
    for (const auto& trader : traders) trader->ResendTrades();
    SCOPED_TRACE("after trades were sent again");
    ExpectTheWorldAsRecorded(server, traders);
  }
  RecordProperty("trades", counts.trades);
  RecordProperty("crossings", counts.crossings);
}

TEST(Crash, ATradeSentAgainIsAnsweredButNotMadeAgain) {
  Server server;
  server.Start();
  const std::string token = server.Token("Ann", "tinker");
  Client ann(server, token);
  Client bob(server, server.Token("Bob", "tailor"));
  ann.AwaitEvent("appear");
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  const uint64_t trade = ann.Send("give ruby to tailor");
  bob.AwaitEvent("give");
  // With the ruby back in her hands, the same trade could be made again.
  ASSERT_EQ(bob.Do("give ruby to tinker"), v1::OUTCOME_OK);
  server.Stop(SIGKILL);

  server.Start();
  Client again(server, token);
  EXPECT_EQ(again.welcome.next_command_id(), trade + 1);
  EXPECT_EQ(again.Await(trade).value().outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(again.Do("give ruby to tailor", trade), v1::OUTCOME_OK);
  EXPECT_THAT(server.Contents("Ann"), testing::ElementsAre("ruby"));
  EXPECT_THAT(server.Contents("Bob"), testing::IsEmpty());
}

}  // namespace
}  // namespace umwelt
