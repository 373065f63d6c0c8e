// Keeps the fuzz targets working, with no fuzzer. A finding ends the process, and says what it is.
#include <algorithm>

#include <gtest/gtest.h>

#include "tests/fuzz/archive.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/protocol_checker.h"

namespace umwelt::fuzz {
namespace {

class FuzzTarget : public testing::TestWithParam<Target> {};

TEST_P(FuzzTarget, FindsNothingInItsSeedsAndMostReachTheActors) {
  const std::vector<std::string> seeds = GetParam().seeds();
  EXPECT_GT(2 * std::ranges::count_if(seeds, GetParam().run), std::ssize(seeds));
}

TEST_P(FuzzTarget, SomeMutantsReachTheActorsToo) {
  const std::vector<std::string> seeds = GetParam().seeds();
  const Mutator mutator(GetParam());
  Random random(1);
  int reached = 0;
  for (int i = 0; i < 30; ++i) {
    const std::string& seed = Pick(seeds, random);
    const std::string mutant = mutator.Mutate(seed, random);
    reached += mutant != seed && GetParam().run(mutant) ? 1 : 0;
  }
  EXPECT_GT(reached, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::ValuesIn(Targets()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(FuzzInput, WritesNothingOutsideItsFolder) {
  EXPECT_EQ(Unpack("=== ../a\n1\n=== /b\n2\n=== c/d\n3\n4"), (Files{{"c/d", "3\n4"}}));
}

TEST(ProtocolCheckerDeathTest, ObjectsToASecondResultAndToUnsafeText) {
  v1::PlayResponse frame;
  frame.add_results()->set_command_id(1);
  frame.mutable_results(0)->set_outcome(v1::OUTCOME_OK);
  ProtocolChecker checker;
  checker.Sent(1);
  checker.Receive(frame.SerializeAsString());
  EXPECT_DEATH(checker.Receive(frame.SerializeAsString()), "out of turn");
  frame.add_percepts()->set_text("\x1b[2J");
  EXPECT_DEATH(checker.Receive(frame.SerializeAsString()), "Percept.text is unsound");
}

}  // namespace
}  // namespace umwelt::fuzz
