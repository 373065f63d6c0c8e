// A player learns of every death of the character.
#include <chrono>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class DeathNotices : public testing::Test {
 protected:
  void KillAnn() {
    bob("smite Ann");
    ASSERT_EQ(bob.outcome(), v1::OUTCOME_OK);
  }

  Playground world{std::vector<std::string>{R"(
format: 1
playable: [{kind: mortal, start: start, death: {wakes: temple}}]
kinds: {mortal: {is: human, life: {}}}
places: {start: {size: [2, 2]}, temple: {}}
)",
                                            R"(--
verb "smite" { forms = { "smite <target>" }, help = "Kills.", run = function(act) act.target:kill() end }
)"}};
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
};

TEST_F(DeathNotices, ComeOnceAtTheNextLoginEvenAfterACrash) {
  ann.HangUp();
  KillAnn();
  world.Wait(std::chrono::minutes(1));
  world.Crash();

  Guest& back = world.Connect("Ann");
  EXPECT_THAT(back.Read(), EndsWith("You died while you were away, and woke here."));
  const v1::Event& event = back.percepts.back().event();
  EXPECT_EQ(event.verb(), "die");
  EXPECT_TRUE(event.recalled());
  EXPECT_EQ(event.subject().handle(), back.self().handle());

  world.Restart();
  EXPECT_THAT(world.Connect("Ann").Read(), Not(HasSubstr("died")));
}

TEST_F(DeathNotices, ComeAgainIfTheStreamThatWasToldMayHaveBeenDead) {
  KillAnn();
  const std::string seen = ann.Read();
  EXPECT_THAT(seen, HasSubstr("You die."));
  EXPECT_THAT(seen, Not(HasSubstr("died")));
  EXPECT_THAT(world.Connect("Ann").Read(), HasSubstr("You died after your last command"));
}

TEST_F(DeathNotices, DoNotComeToOneWhoHasPlayedOn) {
  KillAnn();
  ann("look");
  world.Restart();
  EXPECT_THAT(world.Connect("Ann").Read(), Not(HasSubstr("died")));
}

}  // namespace
}  // namespace umwelt
