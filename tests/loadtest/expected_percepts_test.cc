// Each test withholds something from a bot in a full map, or gives it something else instead.
#include "loadtest/swarm/expected_percepts.h"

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

class DuesTest : public testing::Test {
 protected:
  DuesTest() { Perceive(kViewHere); }

  bool Perceive(const std::string& text) {
    v1::Percept percept;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &percept));
    return expected.Notice(outlook.Read(percept.SerializeAsString()));
  }

  double Lost() { return recorder.report().lost(); }

  Recorder recorder;
  Outlook outlook;
  ExpectedPercepts expected{0, recorder};
};

TEST_F(DuesTest, HoldsEachDeedToItsOwnPercept) {
  const std::vector<std::pair<Deed, std::string>> proofs = {
      {Deed::kLook, kViewHere},
      {Deed::kSay, "event { verb: 'say' subject { handle: 1 } }"},
      {Deed::kAsk, "event { verb: 'ask' subject { handle: 1 } }"},
      {Deed::kWalk, "changed { handle: 1 self: true }"},
      {Deed::kTake, "changed { handle: 7 holder: 1 }"},
      {Deed::kDrop, "vanished: 7"},
      {Deed::kGo, kViewThere}};
  for (const auto& [deed, proof] : proofs) {
    SCOPED_TRACE(VerbOf(deed));
    const double before = Lost();
    for (const std::string& percept : {std::string("event { verb: 'say' subject { handle: 3 } }"),
                                       std::string("changed { handle: 8 }"), proof}) {
      expected.Sent(deed, kPebble);
      Perceive(percept);
      expected.Answered(true);
      expected.WriteOff();
    }
    EXPECT_EQ(Lost(), before + 2);
  }
  EXPECT_EQ(recorder.report().expected(), 3 * proofs.size());
}

TEST_F(DuesTest, LetsOneViewAnswerOneLook) {
  expected.Sent(Deed::kLook);
  expected.Sent(Deed::kLook);
  Perceive(kViewHere);
  expected.Answered(true);
  expected.Answered(true);
  EXPECT_THAT(recorder.report().problems(),
              testing::ElementsAre("bot 0 did not perceive its own `look`"));
}

TEST_F(DuesTest, ExpectsNothingOfARefusal) {
  expected.Sent(Deed::kGo);
  expected.Answered(false);
  EXPECT_EQ(recorder.report().expected(), 0);
  EXPECT_EQ(Lost(), 0);
}

TEST_F(DuesTest, WaitsForAQuestionToBeSpoken) {
  expected.Sent(Deed::kAsk);
  expected.Answered(true);
  EXPECT_FALSE(expected.Settled());
  Perceive("event { verb: 'ask' subject { handle: 1 } }");
  EXPECT_TRUE(expected.Settled());
  expected.WriteOff();
  EXPECT_EQ(Lost(), 0);
}

TEST_F(DuesTest, CountsChangedWordsAsGarbled) {
  expected.Sent(Deed::kSay, 0, "Good day");
  Perceive("event { verb: 'say' subject { handle: 1 } words: 'Good ...' }");
  EXPECT_EQ(recorder.report().garbled(), 1);
}

TEST_F(DuesTest, TellsOfAnArrivalThatNoCommandExplains) {
  EXPECT_TRUE(Perceive(kViewHere));
  EXPECT_FALSE(Perceive(kViewThere));
}

}  // namespace
}  // namespace umwelt::load
