// A checker that cannot fail proves nothing, so each kind of damage is done to a correct store.
#include "loadtest/scenarios/trading/trade_checker.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Ann has taken two of three coins, given one to Bob, and walked from the market to the quay.
class TradeCheckerTest : public testing::Test {
 protected:
  enum Id : uint64_t {
    kMarket = 1,
    kQuay,
    kIsle,
    kAnn,
    kBob,
    kAnnsCoin,
    kBobsCoin,
    kLooseCoin,
    kNew
  };

  TradeCheckerTest() {
    for (const auto& [id, key] : {std::pair{kMarket, "market"}, {kQuay, "quay"}, {kIsle, "isle"}}) {
      Put(id, "", 0).mutable_state()->mutable_place()->set_key(key);
    }
    Log(Put(kAnn, "ann", kQuay)).set_last_id(4);
    Log(Put(kBob, "bob", kMarket));
    Put(kAnnsCoin, "coin", kAnn);
    Put(kBobsCoin, "coin", kBob);
    Put(kLooseCoin, "coin", kMarket);

    Scene scene;
    Perceive(scene, R"(view { things { handle: 1 self: true } things { handle: 2 noun: "bob" }
                              things { handle: 3 noun: "coin" } })");
    Do(scene, "take coin", 1);
    Do(scene, "take coin", 2);
    Perceive(scene, R"(changed { handle: 3 noun: "coin" holder: 1 })");
    Do(scene, "give coin to bob", 3);
    Do(scene, "go east", 4);
  }

  static void Perceive(Scene& scene, const std::string& text) {
    v1::Percept percept;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &percept));
    scene.Apply(percept.SerializeAsString());
  }

  void Do(const Scene& scene, const std::string& line, uint64_t id,
          v1::Outcome outcome = v1::OUTCOME_OK) {
    for (int tries = 0; ann_.Next(scene) != line; ++tries) ASSERT_LT(tries, 1000) << line;
    v1::Result result;
    result.set_command_id(id);
    result.set_outcome(outcome);
    ann_.Answered(result);
  }

  v1::Row& Put(Id id, const std::string& kind, uint64_t parent) {
    v1::Row& row = rows_[id];
    row.set_id(id);
    row.set_parent(parent);
    row.mutable_state()->set_kind(kind);
    return row;
  }

  static v1::CommandLog& Log(v1::Row& row) {
    return *row.mutable_state()->mutable_character()->mutable_log();
  }

  std::vector<std::string> Findings(const EntityList& entities) const {
    const std::vector<TradeRecord> records = {ann_.record(), {.name = "bob", .place = "market"}};
    return Discrepancies({{{"market", "coin"}, 3}}, records, entities);
  }

  std::vector<std::string> Findings() const {
    std::vector<v1::Row> rows;
    rows.reserve(rows_.size());
    for (const auto& [id, row] : rows_) rows.push_back(row);
    return Findings(ListEntities(rows));
  }

  Trader ann_{{"ann", {"market", "quay", "isle"}, {"coin"}, {"bob"}}, /*seed=*/1};
  std::map<Id, v1::Row> rows_;
};

TEST_F(TradeCheckerTest, FindsNothingInASoundStore) { EXPECT_THAT(Findings(), IsEmpty()); }

TEST_F(TradeCheckerTest, ExpectsNothingOfARefusedCommand) {
  Do({}, "go east", 5, v1::OUTCOME_NO_ROOM);
  EXPECT_THAT(Findings(), IsEmpty());
}

TEST_F(TradeCheckerTest, FindsALostTrade) {
  rows_[kBobsCoin].set_parent(kAnn);
  EXPECT_THAT(Findings(),
              ElementsAre("lost or made twice: ann has 2 of coin, but trades left it 1",
                          "lost or made twice: bob has 0 of coin, but trades left it 1"));
}

TEST_F(TradeCheckerTest, FindsATradeMadeTwice) {
  rows_[kAnnsCoin].set_parent(kBob);
  EXPECT_THAT(Findings(),
              ElementsAre("lost or made twice: ann has 0 of coin, but trades left it 1",
                          "lost or made twice: bob has 2 of coin, but trades left it 1"));
}

TEST_F(TradeCheckerTest, FindsAStepLostOrMadeTwice) {
  rows_[kAnn].set_parent(kMarket);
  EXPECT_THAT(Findings(), ElementsAre("lost or made twice: ann is in market, but walked to quay"));
  rows_[kAnn].set_parent(kIsle);
  EXPECT_THAT(Findings(), ElementsAre("lost or made twice: ann is in isle, but walked to quay"));
}

TEST_F(TradeCheckerTest, FindsADoubledItem) {
  Put(kNew, "coin", kIsle);
  EXPECT_THAT(Findings(), ElementsAre("doubled: the world has 4 of coin, but began with 3"));
}

TEST_F(TradeCheckerTest, FindsAMissingItem) {
  rows_.erase(kLooseCoin);
  EXPECT_THAT(Findings(), ElementsAre("missing: the world has 2 of coin, but began with 3"));
}

TEST_F(TradeCheckerTest, FindsAMissingCharacterAndWhatItHeld) {
  rows_.erase(kBob);
  EXPECT_THAT(Findings(),
              ElementsAre("missing: bob is nowhere",
                          "lost or made twice: bob has 0 of coin, but trades left it 1",
                          "lost or made twice: nothing has 1 of coin, but trades left it 0"));
}

TEST_F(TradeCheckerTest, FindsACharacterThatTwoRunningPlacesHold) {
  std::vector<v1::InspectResponse> places(2);
  const auto add = [&](int place, Id id, const std::string& kind, uint64_t holder = 0) {
    v1::EntityReport& entity = *places[place].add_entities();
    entity.set_id(id);
    entity.set_kind(kind);
    entity.set_holder(holder);
  };
  places[0].set_place("market");
  add(0, kBob, "bob");
  add(0, kBobsCoin, "coin", kBob);
  add(0, kLooseCoin, "coin");
  places[1].set_place("quay");
  add(1, kAnn, "ann");
  add(1, kAnnsCoin, "coin", kAnn);
  EXPECT_THAT(Findings(ListEntities(places)), IsEmpty());
  add(0, kAnn, "ann");
  EXPECT_THAT(Findings(ListEntities(places)), ElementsAre("doubled: ann is in market and quay"));
}

TEST_F(TradeCheckerTest, FindsAnOlderRowWrittenOverANewer) {
  Log(rows_[kAnn]).set_last_id(3);
  EXPECT_THAT(Findings(), ElementsAre("lost: ann's last command is 3, but 4 was acknowledged"));
}

TEST_F(TradeCheckerTest, FindsAnAcknowledgedIdGivenOutAgain) {
  Do({}, "go east", 4, v1::OUTCOME_NO_ROOM);
  EXPECT_THAT(Findings(),
              ElementsAre("lost: ann's command ids went back to 4, though 4 was acknowledged"));
}

TEST_F(TradeCheckerTest, FindsALostResult) {
  Do({}, "go east", 5, v1::OUTCOME_ALREADY_ANSWERED);
  EXPECT_THAT(Findings(), ElementsAre("lost: ann never got the result of command 5"));
}

}  // namespace
}  // namespace umwelt::load
