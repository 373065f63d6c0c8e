#include "actors/rules/dialog/message.h"

#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/dialog/trust.h"
#include "actors/rules/dialog/typed_dialog.h"
#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::Key;

Feeling Only(Emotion emotion, double level) {
  Feeling feeling;
  feeling[emotion] = level;
  return feeling;
}

Feeling Tender(double level) { return Only(Emotion::kTender, level); }

TEST(Trust, HasItsWorkedValuesAtFullClarity) {
  Random random(1);
  const Feeling heard = AddNoise(Tender(0.8), 1, random);
  EXPECT_EQ(heard, Tender(0.8));
  EXPECT_DOUBLE_EQ(Trust(heard, Tender(0.5)), 0.7);
  EXPECT_DOUBLE_EQ(Trust(heard, Tender(-0.5)), 0.3);
  EXPECT_EQ(Trust(heard, {}), 0.5);
  EXPECT_EQ(Trust({}, Tender(0.5)), 0.5);
}

TEST(Trust, IsClampedAndIsBeliefRatherThanGoodwill) {
  const Feeling all{{1, 1, 1, 1, 1, 1}};
  EXPECT_EQ(Trust(all, all), 1);
  EXPECT_EQ(Trust(all, {{-1, -1, -1, 0, 0, 0}}), 0);
  const Feeling angry = Only(Emotion::kAngry, 0.9);
  EXPECT_DOUBLE_EQ(Trust(angry, angry), 0.905);
  EXPECT_LT(Liking(angry), 0);
}

TEST(Trust, IsDisturbedInEachEmotionMoreAsClarityFalls) {
  Random random(1);
  for (const double clarity : {0.9, 0.5, 0.1}) {
    Feeling most;
    for (int i = 0; i < 500; ++i) {
      const Feeling heard = AddNoise({}, clarity, random);
      for (size_t e = 0; e < most.levels.size(); ++e)
        most.levels[e] = std::max(most.levels[e], std::abs(heard.levels[e]));
    }
    EXPECT_THAT(most.levels, testing::Each(testing::DoubleNear(1 - clarity, 0.02)));
  }
}

class Messages : public testing::Test {
 protected:
  static constexpr int kTrials = 1000;

  v1::Information On(const char* topic, const std::optional<Value>& value = std::nullopt) const {
    return InformationOn(*FindTopic(*world, v1::PURPOSE_STATEMENT, topic), value);
  }

  Utterance Said(const char* kind, const v1::Information& meant, double attitude = 0,
                 const Feeling& feeling = {}, v1::Purpose purpose = v1::PURPOSE_STATEMENT) {
    return ComposeDialog(*world, {world->kind(kind).mentality(), {}, feeling, attitude}, purpose,
                         meant, random);
  }

  std::map<std::string, int> Sentences(const char* kind, const v1::Information& meant,
                                       double attitude) {
    std::map<std::string, int> counts;
    for (int i = 0; i < kTrials; ++i) ++counts[Said(kind, meant, attitude).words];
    return counts;
  }

  std::set<std::string> WrongValues(const v1::Information& truth) {
    std::set<std::string> values;
    const v1::Topic& topic = *FindTopic(*world, v1::PURPOSE_STATEMENT, truth.name());
    for (int i = 0; i < kTrials; ++i)
      values.insert(TextOf(*ValueOf(*Falsify(*world, topic, truth, random))));
    return values;
  }

  // The sentence for what a player typed, or what the player is told instead.
  std::string Typed(v1::Purpose purpose, const char* text) const {
    auto reading = ParseTypedDialog(*world, world->place("start"), nullptr, purpose, text);
    if (const auto* fault = std::get_if<std::string>(&reading)) return '(' + *fault + ')';
    const auto& [dialog, own_words, hint] = std::get<TypedDialog>(reading);
    return fmt::format(
        "{} [{}|{}]",
        PutIntoWords(*world, world->kind("human").mentality(), dialog, own_words).words,
        dialog.information().text(), ToneOf(FromProto(dialog.emotion())));
  }

  const std::unique_ptr<World> world = WorldOf(R"(
information:
  price: {type: number, shift: 0.3, friendly: "Just {} for you"}
  thief: {type: word, values: [the miller, a fox], hostile: "As if it were not {}"}
  gold: {type: place, within: 2}
kinds:
  moody: {is: human, confusion: probability}
  fibber: {is: human, confusion: predefined, lies: {food: far}}
  actor: {is: human, feigns: {tender: 0.9}, voice: {clarity: 0.5, pace: 1 s}}
places:
  start: {exits: {north: near, down: {to: vault, hidden: true}}}
  near: {name: The Old Mill, exits: {north: far, south: start}}
  far: {exits: {north: farthest}}
  farthest: {}
  vault: {}
)");
  Random random{1};
};

TEST_F(Messages, HaveAllTheirPartsAndAQueryHasNoValue) {
  const Utterance statement = Said("human", On("food", "near"), 0, Tender(0.4));
  EXPECT_EQ(statement.words, "There is food in the Old Mill.");
  EXPECT_EQ(statement.dialog.duration_ms(), 7 * 250);
  EXPECT_EQ(statement.dialog.clarity(), 1);
  EXPECT_EQ(statement.dialog.emotion().tender(), 0.4);
  EXPECT_EQ(statement.dialog.information().type(), v1::Information::TYPE_PLACE);

  const Utterance query = Said("actor", On("food"), 0, Tender(-1), v1::PURPOSE_QUERY);
  EXPECT_EQ(query.words, "Where is there food?");
  EXPECT_FALSE(ValueOf(query.dialog.information()));
  EXPECT_EQ(query.dialog.emotion().tender(), 0.9) << "feigned";
  EXPECT_EQ(query.dialog.clarity(), 0.5);
  EXPECT_EQ(query.dialog.duration_ms(), 4000);
  EXPECT_EQ(Said("human", On("price")).words, "I do not know.");
}

TEST_F(Messages, AreExclaimedAboveAnIntensityOfAHalf) {
  EXPECT_EQ(Said("human", On("price", 3.0), 0, Only(Emotion::kExcited, 0.4)).words,
            "The price is 3.");
  EXPECT_EQ(Said("human", On("price", 3.0), 0, Only(Emotion::kExcited, 0.5)).words,
            "The price is 3!");
}

TEST_F(Messages, HaveABelievableWrongValueForEachType) {
  EXPECT_THAT(WrongValues(On("food", "start")), ElementsAre("near"));
  EXPECT_THAT(WrongValues(On("gold", "start")), ElementsAre("far", "near"));
  EXPECT_THAT(WrongValues(On("price", 10.0)), ElementsAre("12", "13", "7", "8"));
  EXPECT_THAT(WrongValues(On("price", 1.0)), ElementsAre("2"));
  EXPECT_THAT(WrongValues(On("thief", "a fox")), ElementsAre("the miller"));
}

TEST_F(Messages, ByEmotionAreMisheardMoreAsClarityFalls) {
  const v1::Dialog dialog = Said("human", On("thief", "a fox")).dialog;
  for (const double clarity : {1.0, 0.8, 0.3}) {
    int wrong = 0;
    for (int i = 0; i < kTrials; ++i) {
      const Understanding heard =
          UnderstandDialog(*world, dialog, clarity, v1::Mentality::MODEL_UNSPECIFIED, random);
      EXPECT_EQ(heard.distortion == v1::DISTORTION_MISHEARD,
                heard.information->text() == "the miller");
      wrong += heard.distortion == v1::DISTORTION_MISHEARD ? 1 : 0;
    }
    EXPECT_NEAR(wrong, kTrials * (1 - clarity), clarity == 1 ? 0 : 50);
  }
  EXPECT_FALSE(
      UnderstandDialog(*world, dialog, 1e-9, v1::Mentality::MODEL_PROBABILITY, random).information);
}

TEST_F(Messages, ByEmotionMayLieOnlyToOneWhoIsDisliked) {
  EXPECT_THAT(Sentences("human", On("thief", "a fox"), 0), ElementsAre(Key("The thief is a fox.")));
  EXPECT_NEAR(Sentences("human", On("thief", "a fox"), -0.8)["The thief is the miller."], 400, 50);
}

TEST_F(Messages, ByProbabilityPickAVersionByLiking) {
  EXPECT_THAT(Sentences("moody", On("price", 3.0), 1), ElementsAre(Key("Just 3 for you.")));
  EXPECT_THAT(Sentences("moody", On("thief", "a fox"), -1),
              ElementsAre(Key("As if it were not the miller!")));
  auto counts = Sentences("moody", On("price", 3.0), 0);
  EXPECT_NEAR(counts["Just 3 for you."], 250, 50);
  EXPECT_NEAR(counts["The price is 3."], 500, 50);
  EXPECT_NEAR(counts["The price is 2!"] + counts["The price is 4!"], 250, 50);
}

TEST_F(Messages, WhenPredefinedTellTheBuildersLieToAnybody) {
  const Utterance lie = Said("fibber", On("food", "near"), 1);
  EXPECT_EQ(lie.words, "There is food in Far.");
  EXPECT_EQ(lie.dialog.provenance().meant().text(), "near");
  EXPECT_EQ(lie.dialog.provenance().slant(), v1::DISTORTION_FIXED_LIE);
  EXPECT_THAT(Sentences("fibber", On("price", 3.0), -1), ElementsAre(Key("The price is 3.")));
}

TEST_F(Messages, AreReadFromWhatAPlayerTypes) {
  constexpr v1::Purpose kAsk = v1::PURPOSE_QUERY, kTell = v1::PURPOSE_STATEMENT,
                        kOrder = v1::PURPOSE_COMMAND;
  EXPECT_EQ(Typed(kAsk, "Tenderly about FOOD"), "Where is there food? [|tenderly]");
  EXPECT_EQ(Typed(kAsk, "where is the food? angrily!"), "Where is there food?! [|angrily]");
  EXPECT_EQ(Typed(kAsk, "the time"), "What about the time? [|]");
  EXPECT_EQ(Typed(kAsk, "who wrote {}"), "Who wrote {}? [|]");
  EXPECT_EQ(Typed(kAsk, "about"), "(You know to ask about: danger, food, gold, price, thief.)");
  EXPECT_EQ(Typed(kTell, "that there is food in the old mill"),
            "There is food in the old mill. [near|]");
  EXPECT_EQ(Typed(kTell, "food is in Atlantis"), "There is food in Atlantis. [|]");
  EXPECT_EQ(Typed(kTell, "danger here! fearfully"),
            "There is danger in this place! [start|fearfully]");
  EXPECT_EQ(Typed(kTell, "food"), "(Say where, in a few words.)");
  EXPECT_EQ(Typed(kTell, "the price is twelve coins"), "The price is 12. [|]");
  EXPECT_EQ(Typed(kTell, "price is nan"), R"((Give a number, as in "price is 3".))");
  EXPECT_EQ(Typed(kTell, "the miller is the thief"), "The thief is the miller. [the miller|]");
  EXPECT_EQ(Typed(kTell, "thief is Ann"), "(Choose from: the miller, a fox.)");
  EXPECT_EQ(Typed(kOrder, "coldly to follow me"), "Follow me. [|coldly]");
  EXPECT_EQ(Typed(kOrder, "to give me a loaf"), "Give me a loaf. [loaf|]");
  EXPECT_EQ(Typed(kOrder, "go to far"), "Go to far. [far|]");
  EXPECT_EQ(Typed(kOrder, "sadly"),
            "(You can order somebody to: come, follow, stay, sit, go, give.)");
}

}  // namespace
}  // namespace umwelt
