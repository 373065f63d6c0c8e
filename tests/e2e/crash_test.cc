// What `kill -9` may and may not cost.
#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <random>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

constexpr std::array kRing = {"market", "quay", "isle"};
constexpr std::array kGems = {"ruby", "opal", "pearl", "garnet", "topaz", "agate"};
// Each is both a player's name and its kind.
constexpr std::array kTraders = {"tinker", "tailor", "soldier", "sailor"};

// How many of a gem a Place or a trader has, by "holder/gem". Transfers can be added up in any
// order, so the traders need not agree on one.
using Stock = std::map<std::string, int>;

struct Score {
  std::atomic<int> trades = 0;
  std::atomic<int> crossings = 0;
};

// Trades and travels at random, and keeps a record of what it was told is done.
class Trader {
 public:
  Trader(const Server& server, std::string name, unsigned seed, Score& score)
      : name_(std::move(name)), token_(server.Token(name_, name_)), random_(seed), score_(score) {}

  const std::string& name() const { return name_; }
  std::string place() const { return kRing.at(steps_ % kRing.size()); }
  const Stock& transfers() const { return transfers_; }

  // Learns from the welcome what became of the command that had no result.
  void Resume(const Server& server) {
    const uint64_t next = client_.emplace(server, token_).welcome.next_command_id();
    ASSERT_GT(next, last_hard_id_) << name_ << "'s acknowledged command is forgotten";
    if (const auto move = std::exchange(in_doubt_, std::nullopt); move && move->id < next) {
      ASSERT_TRUE(client_->results.contains(move->id)) << name_ << "'s result is lost";
      Record(*move, client_->results.at(move->id));
    }
    client_->results.clear();
  }

  // As a client might that had missed all their results.
  void ResendTrades() {
    for (const Move& move : std::exchange(trades_, {})) {
      EXPECT_THAT(client_->Do(move.line, move.id),
                  testing::AnyOf(v1::OUTCOME_OK, v1::OUTCOME_ALREADY_ANSWERED));
    }
  }

  void PlayUntilCutOff() {
    while (true) {
      in_doubt_ = Choose();
      in_doubt_->id = client_->Send(in_doubt_->line);
      const std::optional<v1::Result> result = client_->Await(in_doubt_->id);
      if (!result) return;
      client_->acknowledge = in_doubt_->id;
      Record(*in_doubt_, *result);
    }
  }

 private:
  struct Move {
    std::string line;
    // Empty for a step to the east.
    std::string gem;
    std::string from;
    std::string to;
    uint64_t id = 0;
  };

  // The scene may be behind, so the move may be refused.
  Move Choose() {
    Words others;
    uint64_t self = 0;
    for (const auto& [handle, thing] : client_->scene) {
      if (thing.self()) self = handle;
      if (!thing.self() && std::ranges::count(kTraders, thing.noun()) > 0) {
        others.push_back(thing.noun());
      }
    }
    std::vector<Move> moves(2, Move{"go east"});
    for (const auto& [handle, thing] : client_->scene) {
      const std::string& gem = thing.noun();
      if (std::ranges::count(kGems, gem) == 0) continue;
      if (thing.holder() == 0) moves.push_back({"take " + gem, gem, place(), name_});
      if (thing.holder() != self) continue;
      moves.push_back({"drop " + gem, gem, name_, place()});
      for (const std::string& other : others) {
        moves.push_back({fmt::format("give {} to {}", gem, other), gem, name_, other});
      }
    }
    return moves[random_() % moves.size()];
  }

  void Record(const Move& move, const v1::Result& result) {
    if (result.outcome() != v1::OUTCOME_OK) return;
    last_hard_id_ = move.id;
    if (move.gem.empty()) {
      if (place() != "market") ++score_.crossings;
      ++steps_;
      return;
    }
    --transfers_[move.from + "/" + move.gem];
    ++transfers_[move.to + "/" + move.gem];
    trades_.push_back(move);
    if (move.line.starts_with("give")) ++score_.trades;
  }

  const std::string name_;
  const std::string token_;
  std::mt19937 random_;
  Score& score_;
  std::optional<Client> client_;
  std::optional<Move> in_doubt_;
  uint64_t last_hard_id_ = 0;
  size_t steps_ = 0;
  Stock transfers_;
  std::vector<Move> trades_;
};

using Traders = std::vector<std::unique_ptr<Trader>>;

Stock RecordedStock(const Traders& traders) {
  Stock stock;
  for (const std::string gem : kGems) stock["market/" + gem] = 1;
  for (const auto& trader : traders) {
    for (const auto& [entry, change] : trader->transfers()) stock[entry] += change;
  }
  std::erase_if(stock, [](const auto& entry) { return entry.second == 0; });
  return stock;
}

Stock TrueStock(const Server& server) {
  Stock stock;
  for (const char* place : kRing) {
    const v1::InspectResponse truth = server.Inspect(place);
    std::map<uint64_t, std::string> holders = {{0, place}};
    for (const v1::EntityReport& entity : truth.entities()) {
      holders[entity.id()] = entity.kind();
      if (!entity.player()) ++stock[holders.at(entity.holder()) + "/" + entity.kind()];
    }
  }
  return stock;
}

void ExpectTheWorldAsRecorded(const Server& server, const Traders& traders) {
  EXPECT_EQ(TrueStock(server), RecordedStock(traders));
  for (const auto& trader : traders) {
    EXPECT_EQ(server.Inspect(trader->name()).place(), trader->place()) << trader->name();
  }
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
  Score score;
  Traders traders;
  for (const char* name : kTraders) {
    traders.push_back(std::make_unique<Trader>(server, name, random(), score));
    traders.back()->Resume(server);
  }

  for (int kill = 1; kill <= kKills && !HasFailure(); ++kill) {
    SCOPED_TRACE(fmt::format("kill {}", kill));
    const int trades = score.trades + kLeastPerKill;
    const int crossings = score.crossings + kLeastPerKill;
    {
      std::vector<std::jthread> playing;
      for (const auto& trader : traders) playing.emplace_back(&Trader::PlayUntilCutOff, &*trader);
      EXPECT_TRUE(
          Eventually([&] { return score.trades >= trades && score.crossings >= crossings; }));
      // A commit is quicker than the answer's way to the client, so an answer sent too early shows
      // only if commits are held up.
      if (kill % 2 == 0) {
        server.process().LimitFileSize(0);
        EXPECT_TRUE(Eventually([&] { return server.Get("/readyz").status != 200; }));
      }
      // This waits for nothing: it picks the moment.
      std::this_thread::sleep_for(std::chrono::microseconds(random() % kMostDelayMicros));
      server.process().Signal(SIGKILL);
    }
    ASSERT_EQ(server.process().Wait().status, -SIGKILL);
    EXPECT_THAT(server.Audit().problems(), testing::IsEmpty());

    server.Start(serve);
    for (const auto& trader : traders) ASSERT_NO_FATAL_FAILURE(trader->Resume(server));
    ExpectTheWorldAsRecorded(server, traders);
    for (const auto& trader : traders) trader->ResendTrades();
    EXPECT_EQ(TrueStock(server), RecordedStock(traders)) << "after trades were sent again";
  }
  RecordProperty("trades", score.trades);
  RecordProperty("crossings", score.crossings);
}

TEST(Crash, ATradeSentAgainIsAnsweredButNotMadeAgain) {
  Server server;
  server.Start();
  const std::string token = server.Token("Ann", "tinker");
  Client ann(server, token);
  Client bob(server, server.Token("Bob", "tailor"));
  ann.Witness("appear");
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  const uint64_t trade = ann.Send("give ruby to tailor");
  bob.Witness("give");
  // With the ruby back in her hands, the same trade could be made again.
  ASSERT_EQ(bob.Do("give ruby to tinker"), v1::OUTCOME_OK);
  server.Stop(SIGKILL);

  server.Start();
  Client again(server, token);
  EXPECT_EQ(again.welcome.next_command_id(), trade + 1);
  EXPECT_EQ(again.Await(trade).value().outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(again.Do("give ruby to tailor", trade), v1::OUTCOME_OK);
  EXPECT_THAT(server.Holdings("Ann"), testing::ElementsAre("ruby"));
  EXPECT_THAT(server.Holdings("Bob"), testing::IsEmpty());
}

}  // namespace
}  // namespace umwelt
