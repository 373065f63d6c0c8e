#include "actors/rules/mind/goal_filters.h"

#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

constexpr const char* kParlour = R"(
kinds:
  bell: {offers: {ring: {do: touch, lasts: 10 s}}}
  gong: {offers: {beat: {do: touch, users: 2}}}
  chest: {container: true, state: closed, offers: {rummage: {do: touch, when: {seems: {state: open}}}}}
  shrine: {offers: {pray: {do: touch, when: {carries: candle}}}}
  candle: {is: item}
  guest: {is: creature, offers: {talk: none, attack: none, nod: {do: gesture, words: nods to}}}
  friend: {is: guest, offers: {hug: {do: gesture, words: hugs, intimacy: 0.9}}}
  dear: {is: guest, offers: {nod: none, hug: {do: gesture, words: hugs, intimacy: 0.9}}}
information:
  thief: {type: word, values: [friend, guest], warning: true}
)";

// Makes the same choice many times over, and counts what happens to each option.
class Filters : public testing::Test {
 protected:
  static constexpr int kTrials = 200;

  // By "opportunity index", the filters that ever removed it, or "chosen".
  std::map<std::string, std::set<std::string>> Fates(TestCreature& with) {
    std::map<std::string, std::set<std::string>> fates;
    const auto done = std::make_shared<bool>(false);
    with.brain.Add(Side::kRight, [&, done](const Cycle& cycle) {
      for (int trial = 0; !*done && trial < kTrials; ++trial) {
        GoalSelection selection{"test",
                                GatherOptions(cycle.scene(), [](auto&, auto*) { return true; })};
        EXPECT_TRUE(RunFilters(selection, cycle));
        for (const GoalOption& option : selection.options) {
          const std::string name =
              fmt::format("{} {}", option.opportunity->key(),
                          option.object ? Raw(option.object->identity) - 1 : 0);
          fates[name].emplace(option.removed_by ? NameOf(*option.removed_by) : "chosen");
        }
      }
    });
    with.Think();
    *done = true;
    return fates;
  }
  auto Fates() { return Fates(creature); }

  TestCreature creature{kParlour};
};

TEST_F(Filters, LeaveOneOfEqualsAtRandom) {
  for (int i = 0; i < 3; ++i) creature.Add("bell");
  const auto fates = Fates();
  EXPECT_EQ(fates.size(), 3);
  for (const auto& [option, fate] : fates) EXPECT_THAT(fate, ElementsAre("chosen", "goal"));
}

TEST_F(Filters, RemoveExactlyWhatHasNoRoomEvenIfThatIsAll) {
  const auto bell = creature.Add("bell");
  const auto gong = creature.Add("gong");
  const Time later = creature.now + std::chrono::seconds(2);
  const auto use = [&](const Thing& thing) {
    creature.opportunities.Grant({creature.Add("candle")->handle, thing.handle, "", later});
  };
  use(*bell);
  use(*gong);
  auto fates = Fates();
  EXPECT_THAT(fates["ring 1"], ElementsAre("availability"));
  EXPECT_THAT(fates["beat 2"], ElementsAre("chosen"));

  creature.now -= std::chrono::seconds(1);
  use(*gong);
  EXPECT_THAT(Fates()["beat 2"], ElementsAre("availability"));
  // By now they have all finished.
  EXPECT_THAT(Fates()["ring 1"], ElementsAre("chosen", "goal"));
}

TEST_F(Filters, JudgeDistanceAgainstTheNearestAndAllowCreaturesMore) {
  creature.Add("bell", 25);
  creature.Add("bell", 95);
  EXPECT_THAT(Fates()["ring 1"], ElementsAre("chosen")) << "far, but the nearest";
  creature.Add("bell", 5);
  creature.Add("guest", 10);
  creature.Add("bell", 10);
  creature.Add("bell", 19);
  creature.Add("guest", 19);
  auto fates = Fates();
  EXPECT_THAT(fates["ring 1"], ElementsAre("distance"));
  EXPECT_THAT(fates["ring 3"], ElementsAre("chosen", "goal"));
  EXPECT_THAT(fates["nod 4"], ElementsAre("chosen", "goal"));
  EXPECT_THAT(fates["ring 5"], ElementsAre("chosen", "distance", "goal")) << "a little chance";
  EXPECT_THAT(fates["ring 6"], ElementsAre("distance"));
  EXPECT_THAT(fates["nod 7"], testing::Contains("chosen"));
}

TEST_F(Filters, RemoveExactlyWhatFailsItsConditionAsItIsPerceived) {
  const auto chest = creature.Add("chest");
  creature.Add("shrine");
  auto fates = Fates();
  EXPECT_THAT(fates["rummage 1"], ElementsAre("condition"));
  EXPECT_THAT(fates["pray 2"], ElementsAre("condition"));

  chest->attributes["state"] = "open";
  creature.Add("candle")->carried = true;
  fates = Fates();
  EXPECT_THAT(fates["rummage 1"], ElementsAre("chosen", "goal"));
  EXPECT_THAT(fates["pray 2"], ElementsAre("chosen", "goal"));
}

TEST_F(Filters, OfferWhatAThingIsTakenForAndNothingOfWhatIsNotMadeOut) {
  creature.Add("candle")->kind = &creature.world->kind("bell");
  creature.Add("gong")->kind = nullptr;
  creature.Add("gong");
  creature.scene.things.pop_back();
  EXPECT_THAT(Fates(), ElementsAre(testing::Key("ring 1")));
}

TEST_F(Filters, KeepTheLevelThatSuitsTheRelationship) {
  const auto other = creature.Add("friend");
  auto fates = Fates();
  EXPECT_THAT(fates["nod 1"], ElementsAre("chosen"));
  EXPECT_THAT(fates["hug 1"], ElementsAre("intimacy"));

  creature.Relate(*other, 0.9, 0);
  fates = Fates();
  EXPECT_THAT(fates["nod 1"], ElementsAre("intimacy"));
  EXPECT_THAT(fates["hug 1"], ElementsAre("chosen"));

  creature.Relate(*other, 0.33, 0);
  EXPECT_THAT(Fates()["hug 1"], ElementsAre("chosen", "goal", "intimacy")) << "a little chance";
}

TEST_F(Filters, PassOverWhatHasLostItsFascinationUntilThatRecovers) {
  const auto bell = creature.Add("bell");
  creature.Add("bell");
  const uint64_t key = Fascinations::KeyOf("ring", bell.get(), creature.scene);
  creature.mind().fascinations.Wear(key, creature.mind().age);
  EXPECT_THAT(Fates()["ring 1"], ElementsAre("intimacy"));
  creature.mind().Advance(std::chrono::hours(1));
  EXPECT_THAT(Fates()["ring 1"], ElementsAre("chosen", "goal"));
}

TEST_F(Filters, KeepThoseItIsFondestOfByIntimacyAndAttitude) {
  const auto liked = creature.Add("guest");
  const auto other = creature.Add("guest");
  creature.Relate(*liked, 0, 0.6);
  EXPECT_THAT(Fates()["nod 2"], ElementsAre("fondness"));
  creature.Relate(*liked, 0, 0.25);
  EXPECT_THAT(Fates()["nod 2"], ElementsAre("chosen", "fondness", "goal")) << "a little chance";

  creature.Relate(*liked, 0.24, 1);
  creature.Relate(*other, 0, 1);
  EXPECT_THAT(Fates()["nod 2"], testing::AllOf(testing::Contains("fondness"),
                                               testing::Not(testing::Contains("goal"))));
}

TEST_F(Filters, LikeLessWhomeverTheyAreWarnedOf) {
  creature.Add("guest");
  creature.Add("friend");
  v1::Belief warning;
  *warning.mutable_information() =
      InformationOn(*FindTopic(*creature.world, v1::PURPOSE_STATEMENT, "thief"), "friend");
  warning.set_trust(0.3);
  creature.mind().beliefs.Adopt(warning, Age(0));
  EXPECT_THAT(Fates()["nod 2"], ElementsAre("chosen", "goal"));
  warning.set_trust(0.8);
  creature.mind().beliefs.Adopt(warning, Age(0));
  EXPECT_THAT(Fates()["nod 2"], ElementsAre("fondness"));
}

TEST_F(Filters, ThatJudgeRelativelyNeverRemoveAll) {
  creature.Relate(*creature.Add("dear", 95), 0, -1);
  EXPECT_THAT(Fates()["hug 1"], ElementsAre("chosen"));
}

TEST_F(Filters, RunInTheirOrderUnlessTheWorldSwapsIntimacyAndFondness) {
  for (const bool swapped : {false, true}) {
    TestCreature with(
        fmt::format("settings: {{minds: {{fondness_first: {}}}}}{}", swapped, kParlour));
    // One suits it and is disliked, and the other is liked and does not suit.
    with.Relate(*with.Add("guest"), 0, -0.8);
    with.Relate(*with.Add("dear"), 0, 0.8);
    // This fails all the way down, so the first filter that it meets removes it.
    with.Add("chest", 90);
    auto fates = Fates(with);
    EXPECT_THAT(fates["nod 1"], ElementsAre(swapped ? "fondness" : "chosen"));
    EXPECT_THAT(fates["hug 2"], ElementsAre(swapped ? "chosen" : "intimacy"));
    EXPECT_THAT(fates["rummage 3"], ElementsAre("distance"));
  }
}

constexpr const char* kIdler = R"(
kinds:
  bell: {offers: {ring: {do: touch, lasts: 3 s}}}
  idler: {is: creature, brain: {right: [{socialise: {every: 1 ms, weight: 2.5}}]}}
)";

TEST(Goals, BecomeWeightedProposalsToWalkThereAndThenToAct) {
  TestCreature creature(kIdler, "idler");
  const auto bell = creature.Add("bell", 20);
  creature.Think();
  const Decision* decision = creature.Think();
  EXPECT_EQ(decision->weight, 2.5);
  EXPECT_EQ(decision->order->verb(), "walk");
  EXPECT_EQ(Handle{decision->order->object().handle()}, bell->handle);

  bell->motion = Motion::Resting({1, 0, 0});
  decision = creature.Think({}, v1::OUTCOME_OK);
  EXPECT_EQ(decision->order->verb(), "touch");
  EXPECT_EQ(decision->brain_intent.provider, bell->handle);
  decision = creature.Think({}, v1::OUTCOME_OK);
  EXPECT_EQ(decision->title, "socialise: ring");
  EXPECT_FALSE(decision->order) << "it stays for as long as that lasts";
  EXPECT_NEAR(creature.mind().fascinations.Of(
                  Fascinations::KeyOf("ring", bell.get(), creature.scene), creature.mind().age),
              0.5, 1e-9);
}

TEST(Goals, AreChosenAgainIfThePlaceGivesTheObjectToAnother) {
  TestCreature creature(kIdler, "idler");
  creature.Add("bell");
  creature.Add("bell");
  creature.Think();
  const Handle first = creature.Think()->brain_intent.provider;
  const Decision& second = *creature.Think({}, v1::OUTCOME_OCCUPIED);
  EXPECT_EQ(second.order->verb(), "touch");
  EXPECT_NE(second.brain_intent.provider, first);
}

TEST(Goals, CanTakeSeveralCyclesToChoose) {
  TestCreature creature(std::string("settings: {minds: {filters_per_cycle: 2}}") + kIdler, "idler");
  creature.Add("bell");
  creature.Think();
  EXPECT_EQ(creature.Think()->title, "socialise: consider");
  EXPECT_EQ(creature.Think()->title, "socialise: consider");
  EXPECT_EQ(creature.Think()->title, "socialise: ring");
}

TEST(OpportunityProviders, AreListedAgainOnlyWhenTheContentsChange) {
  TestCreature creature(kIdler, "idler");
  const auto bell = creature.Add("bell");
  creature.Think();
  creature.opportunities.Grant({creature.scene.self->handle, bell->handle, "ring", Time::max()});
  creature.Think();
  EXPECT_EQ(creature.opportunities.builds(), 1);
  creature.Add("bell");
  creature.Think();
  EXPECT_EQ(creature.opportunities.builds(), 2);
}

}  // namespace
}  // namespace umwelt
