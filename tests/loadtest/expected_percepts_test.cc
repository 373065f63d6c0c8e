// Each test withholds something from a bot in a full map, or gives it something else instead.
#include "loadtest/scenarios/full_map/expected_percepts.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {
namespace {

constexpr uint64_t kPebble = 7;
constexpr const char* kViewHere = "view { first: true last: true things { handle: 1 self: true } }";
constexpr const char* kViewThere =
    "view { first: true last: true things { handle: 2 self: true } }";

class ExpectedPerceptsTest : public testing::Test {
 protected:
  ExpectedPerceptsTest() { Perceive(kViewHere); }

  bool Perceive(const std::string& text) {
    v1::Percept percept;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &percept));
    return expected.Perceived(scene.Apply(percept.SerializeAsString()));
  }

  double Lost() { return recorder.report().lost(); }

  Recorder recorder;
  Scene scene;
  ExpectedPercepts expected{0, recorder};
};

TEST_F(ExpectedPerceptsTest, ExpectsItsOwnPerceptOfEachVerb) {
  const std::vector<std::pair<BotVerb, std::string>> cases = {
      {BotVerb::kLook, kViewHere},
      {BotVerb::kSay, "event { verb: 'say' subject { handle: 1 } }"},
      {BotVerb::kAsk, "event { verb: 'ask' subject { handle: 1 } }"},
      {BotVerb::kWalk, "changed { handle: 1 self: true }"},
      {BotVerb::kTake, "changed { handle: 7 holder: 1 }"},
      {BotVerb::kDrop, "vanished: 7"},
      {BotVerb::kGo, kViewThere}};
  for (const auto& [verb, matching] : cases) {
    SCOPED_TRACE(VerbName(verb));
    const double before = Lost();
    for (const std::string& percept : {std::string("event { verb: 'say' subject { handle: 3 } }"),
                                       std::string("changed { handle: 8 }"), matching}) {
      expected.Sent(verb, kPebble);
      Perceive(percept);
      expected.Answered(true);
      expected.CountLosses();
    }
    EXPECT_EQ(Lost(), before + 2);
  }
  EXPECT_EQ(recorder.report().expected(), 3 * cases.size());
}

TEST_F(ExpectedPerceptsTest, LetsOneViewAnswerOneLook) {
  expected.Sent(BotVerb::kLook);
  expected.Sent(BotVerb::kLook);
  Perceive(kViewHere);
  expected.Answered(true);
  expected.Answered(true);
  EXPECT_THAT(recorder.report().problems(),
              testing::ElementsAre("bot 0 did not perceive its own `look`"));
}

TEST_F(ExpectedPerceptsTest, ExpectsNothingOfARefusal) {
  expected.Sent(BotVerb::kGo);
  expected.Answered(false);
  EXPECT_EQ(recorder.report().expected(), 0);
  EXPECT_EQ(Lost(), 0);
}

TEST_F(ExpectedPerceptsTest, WaitsForAQuestionToBeSpoken) {
  expected.Sent(BotVerb::kAsk);
  expected.Answered(true);
  EXPECT_FALSE(expected.AllArrived());
  Perceive("event { verb: 'ask' subject { handle: 1 } }");
  EXPECT_TRUE(expected.AllArrived());
  expected.CountLosses();
  EXPECT_EQ(Lost(), 0);
}

TEST_F(ExpectedPerceptsTest, CountsChangedWordsAsGarbled) {
  expected.Sent(BotVerb::kSay, 0, "Good day");
  Perceive("event { verb: 'say' subject { handle: 1 } words: 'Good ...' }");
  EXPECT_EQ(recorder.report().garbled(), 1);
}

TEST_F(ExpectedPerceptsTest, TellsOfAnArrivalThatNoCommandExplains) {
  EXPECT_TRUE(Perceive(kViewHere));
  EXPECT_FALSE(Perceive(kViewThere));
}

}  // namespace
}  // namespace umwelt::load
