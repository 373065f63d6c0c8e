// Perception through the real binary, with real threads and commits.
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Perceiving : public testing::Test {
 protected:
  static std::filesystem::path PutWorld(const TempDir& dir) {
    dir.Put("world.yaml", R"(
format: 1
playable: [{kind: human, start: hall}]
kinds:
  stone: {is: item, relays: {sound: 1}}
  frog: {is: creature}
influences: {cursed: {seems: frog}}
places:
  hall: {exits: {east: crypt}, population: [{kind: stone, count: 2, channel: pair}]}
)");
    dir.Put("below.yaml", "places: {crypt: {dark: true, exits: {east: hall}}}");
    return dir.path();
  }

  Perceiving() { server.Start(server.Serve({"--flush-ms=1", "--commands-per-second=10000"})); }

  TempDir folder;
  Server server{PutWorld(folder)};
};

TEST_F(Perceiving, AStoneIsHeardAfterEveryCrossing) {
  Client ann(server, server.Token("Ann"));
  Client bob(server, server.Token("Bob"));
  ASSERT_EQ(bob.Do("take stone"), v1::OUTCOME_OK);
  ASSERT_EQ(bob.Do("east"), v1::OUTCOME_OK);
  for (int lap = 0; lap < 20; ++lap) {
    const std::string words = "lap " + std::to_string(lap);
    bob.percepts.clear();
    ASSERT_EQ(ann.Do("say " + words), v1::OUTCOME_OK);
    const v1::Event heard = bob.AwaitEvent("say");
    ASSERT_EQ(heard.words(), words);
    ASSERT_NE(heard.through().relay(), 0);
    ASSERT_EQ(bob.Do("east"), v1::OUTCOME_OK);
    ASSERT_EQ(bob.Do("east"), v1::OUTCOME_OK);
  }
}

TEST_F(Perceiving, AnOperatorEmitsAndFindsOutWhy) {
  Client ann(server, server.Token("Ann"));
  Client bob(server, server.Token("Bob"));
  ASSERT_EQ(
      server.Admin({"emit", "--everywhere", "--what", "thunder", "--intensity", "100"}).status, 0);
  EXPECT_EQ(ann.AwaitEvent("occur").impression().what(), "thunder");
  ASSERT_EQ(server.Admin({"emit", "Bob", "--influence", "cursed"}).status, 0);
  ASSERT_EQ(server.Admin({"emit", "Bob", "--say", "Ribbit"}).status, 0);
  EXPECT_EQ(ann.AwaitEvent("say").subject().noun(), "frog");

  ASSERT_EQ(
      server.Admin({"emit", "hall", "--medium", "light", "--intensity", "10", "--seconds", "600"})
          .status,
      0);
  ASSERT_EQ(ann.Do("close eyes"), v1::OUTCOME_OK);
  ASSERT_EQ(ann.Do("say Now"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Admin({"inspect", "Ann", "--about", "Bob"}).out,
              AllOf(HasSubstr("light from human \"Bob\", id 2: its sight is closed"),
                    HasSubstr("x dazzle 0.1 (strongest 10) x"),
                    HasSubstr("kind = frog needs 0.1: unknown"), Not(HasSubstr("from stone"))));

  const ProcessResult wrong = server.Admin({"emit", "hall", "--medium", "ether"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.err, HasSubstr("no medium \"ether\""));
  EXPECT_EQ(server.Admin({"emit", "--what", "nowhere"}).status, 2);
}

}  // namespace
}  // namespace umwelt
