// Each kind of wrong history that the simulator's model must not accept.
#include "loadtest/simulator/bots/model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "actors/rules/core/command_log.h"
#include "loadtest/simulator/bots/ring.h"

namespace umwelt::sim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SimulatorModel : public testing::Test {
 protected:
  static constexpr int kWriter = 1;
  static constexpr FencingToken kFence{ShardId{1}, 1};

  SimulatorModel() {
    model.Loaded(kWriter, kFence);
    model.Sent(mint, 1);
  }

  // Commits the tinker's row, with an OK for that command.
  void Commit(uint64_t command_id, int writer = kWriter) {
    v1::Result result;
    result.set_command_id(command_id);
    result.set_outcome(v1::OUTCOME_OK);
    Write write{.fence = kFence};
    v1::EntityState& state = *write.puts.emplace_back().mutable_state();
    state.set_kind(mint.bot);
    RecordResult(*state.mutable_character()->mutable_log(), result);
    model.Committed(writer, write, {});
  }

  std::vector<std::string> DiscrepanciesWithCoins(int coins) const {
    load::EntityList entities(coins, {"coin", mint.bot});
    for (const ring::Character& each : ring::kCharacters)
      entities.push_back({each.name, each.start});
    for (const ring::Pile& pile : ring::kOpeningStock)
      entities.insert(entities.end(), pile.count, {pile.ware, pile.place});
    return model.Discrepancies(entities);
  }

  Scheduler scheduler{1};
  Timeline timeline{scheduler, nullptr};
  Model model{timeline};
  Deed& mint =
      model.Add({.kind = Deed::Kind::kMint, .line = "mint", .thing = "coin", .bot = "tinker"});
};

TEST_F(SimulatorModel, WantsExactlyWhatWasAcknowledged) {
  Commit(1);
  model.Answered(mint, v1::OUTCOME_OK);
  EXPECT_THAT(timeline.problems(), IsEmpty());
  EXPECT_THAT(DiscrepanciesWithCoins(1), IsEmpty());
  EXPECT_THAT(DiscrepanciesWithCoins(0), Contains(HasSubstr("coin")));
  EXPECT_THAT(DiscrepanciesWithCoins(2), Contains(HasSubstr("coin")));
}

TEST_F(SimulatorModel, ForgivesOnlyWhatTheDatabaseTookBack) {
  const Model::Mark before = model.mark();
  Commit(1);
  model.Answered(mint, v1::OUTCOME_OK);
  model.GoBackTo(model.mark());
  EXPECT_THAT(DiscrepanciesWithCoins(0), Contains(HasSubstr("coin")));
  model.GoBackTo(before);
  EXPECT_THAT(DiscrepanciesWithCoins(0), IsEmpty());
  EXPECT_THAT(DiscrepanciesWithCoins(1), Contains(HasSubstr("coin")));
}

TEST_F(SimulatorModel, FindsAnOkBeforeItsCommit) {
  model.Answered(mint, v1::OUTCOME_OK);
  EXPECT_THAT(timeline.problems(), ElementsAre(HasSubstr("before its commit")));
}

TEST_F(SimulatorModel, FindsARefusalOfWhatWasDone) {
  Commit(1);
  model.Answered(mint, v1::OUTCOME_NOT_PERCEIVED);
  EXPECT_THAT(timeline.problems(), ElementsAre(HasSubstr("was refused")));
}

TEST_F(SimulatorModel, FindsACommandThatIsCarriedOutTwice) {
  Commit(1);
  model.Sent(mint, 2);
  Commit(2);
  EXPECT_THAT(timeline.problems(), ElementsAre(HasSubstr("twice")));
}

TEST_F(SimulatorModel, FindsASecondWriter) {
  model.Loaded(kWriter + 1, {kFence.shard, kFence.epoch + 1});
  Commit(1);
  EXPECT_THAT(timeline.problems(), ElementsAre(HasSubstr("two writers")));
}

}  // namespace
}  // namespace umwelt::sim
