// A player cannot tell where one node ends and the next begins.
#include <atomic>
#include <thread>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

using AcrossNodes = ClusterTest;

TEST_F(AcrossNodes, APlayerWalksWithHerBelongingsAndOperatorsReachHerFromAnyNode) {
  AddThree();
  Client ann(nodes[1], nodes[2].Token("Ann"));
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  for (int lap = 0; lap < 3; ++lap) {
    for (const char* next : {"yard", "mill", "hall"}) {
      ASSERT_EQ(ann.Do("east"), v1::OUTCOME_OK);
      for (const Server& node : nodes) {
        EXPECT_EQ(node.Inspect("Ann").place(), next);
        EXPECT_EQ(node.Contents("Ann"), Words{"ruby"});
      }
    }
  }
  EXPECT_EQ(nodes[2].Admin({"spawn", "ruby", "Ann"}).status, 0);
  EXPECT_EQ(nodes[1].Contents("Ann"), (Words{"ruby", "ruby"}));
  EXPECT_THAT(nodes[2].Admin({"spawn", "ruby", "Nobody"}).err, HasSubstr("no Place, entity or"));

  EXPECT_EQ(nodes[2].Admin({"kick", "Ann"}).status, 0);
  ann.Finish();
  EXPECT_EQ(ann.closed, v1::CLOSE_REASON_KICKED);
  EXPECT_THAT(nodes[2].Admin({"kick", "Ann"}).err, HasSubstr("Ann is not connected"));
  EXPECT_THAT(FromJson<v1::AuditReport>(Umwelt({"audit", "--store", url, "--json"}).out).problems(),
              IsEmpty());
}

TEST_F(AcrossNodes, SoundsDoorsAndWorldwideStimuliPass) {
  AddThree();
  Client ann(nodes[2], TokenIn(nodes[0], "Ann", "hall"));
  Client bob(nodes[0], TokenIn(nodes[0], "Bob", "yard"));
  Client cat(nodes[1], TokenIn(nodes[0], "Cat", "mill"));

  ASSERT_EQ(ann.Do("say Operator?"), v1::OUTCOME_OK);
  const v1::Event call = cat.AwaitEvent("say");
  EXPECT_EQ(call.words(), "Operator?");
  EXPECT_NE(call.through().relay(), 0);
  ASSERT_EQ(ann.Do("shout Over here"), v1::OUTCOME_OK);
  EXPECT_EQ(bob.AwaitEvent("shout").words(), "Over here");

  // One of these two is on the side that must ask the other.
  ASSERT_EQ(bob.Do("close gate"), v1::OUTCOME_OK);
  ann.AwaitEvent("close");
  EXPECT_EQ(ann.Do("east"), v1::OUTCOME_CLOSED);
  ASSERT_EQ(ann.Do("open gate"), v1::OUTCOME_OK);
  bob.AwaitEvent("open");

  ASSERT_EQ(nodes[1].Admin({"emit", "--everywhere", "--what", "a trumpet"}).status, 0);
  for (Client* each : {&ann, &bob, &cat}) {
    EXPECT_TRUE(each->ReadUntil([&] {
      return std::ranges::any_of(each->percepts, [](const v1::Percept& percept) {
        return percept.text().find("a trumpet") != std::string::npos;
      });
    }));
  }
}

TEST_F(AcrossNodes, ModerationReachesACharacterOnOneNodeAndItsStreamOnAnother) {
  AddThree();
  const Server& operators = nodes[2];
  Client ann(nodes[1], operators.Token("Ann"));
  ASSERT_EQ(operators.Admin({"mute", "Ann"}).status, 0);
  EXPECT_EQ(ann.Do("say Hello"), v1::OUTCOME_MUTED);
  EXPECT_EQ(operators.Admin({"teleport", "Ann", "yard"}).out, "Moved Ann from hall to yard.\n");
  EXPECT_EQ(ann.Do("west"), v1::OUTCOME_OK);
  ASSERT_EQ(operators.Admin({"ban", "Ann"}).status, 0);
  ann.Finish();
  EXPECT_EQ(ann.closed, v1::CLOSE_REASON_KICKED);
  EXPECT_EQ(operators.Admin({"delete-account", "Ann"}).out, "Deleted Ann.\n");
  const v1::InspectResponse hall = operators.Inspect("hall");
  EXPECT_TRUE(std::ranges::none_of(hall.entities(), &v1::EntityReport::player));
  EXPECT_THAT(operators.Admin({"inspect", "Ann"}).err, HasSubstr("no Place, entity or player"));
}

TEST_F(AcrossNodes, ALoginOnAnotherNodeReplacesTheOlder) {
  Add("first");
  Add("second", {"--linger-seconds=1"});
  Add("third");
  Move("hall", "second");
  const std::string token = nodes[0].Token("Ann");
  Client older(nodes[0], token);
  ASSERT_EQ(older.Do("take ruby"), v1::OUTCOME_OK);
  Client newer(nodes[2], token);
  older.Finish();
  EXPECT_EQ(older.closed, v1::CLOSE_REASON_REPLACED);
  EXPECT_EQ(newer.welcome.next_command_id(), 2);

  // And when her node dies, she lingers and is parked.
  nodes[2].Stop(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return nodes[0].Inspect("Ann").entities(0).parked(); }));
  EXPECT_EQ(nodes[0].Contents("Ann"), Words{"ruby"});
}

TEST_F(AcrossNodes, AStreamOutlivesMovesAndLosesNoCommand) {
  Add("first");
  Add("second");
  Client ann(nodes[0], nodes[0].Token("Ann"));
  std::atomic<bool> moving = true;
  const std::jthread mover([&] {
    for (int move = 0; move < 8; ++move) Move("hall", move % 2 == 0 ? "second" : "first");
    moving = false;
  });
  // Either would be refused if the one before it had been lost, or if it were carried out twice.
  while (moving) {
    const uint64_t take = ann.Send("take ruby");
    const uint64_t drop = ann.Send("drop ruby");
    ASSERT_EQ(ann.Await(take).value_or(v1::Result()).outcome(), v1::OUTCOME_OK);
    ASSERT_EQ(ann.Await(drop).value_or(v1::Result()).outcome(), v1::OUTCOME_OK);
  }
  EXPECT_THAT(ann.results, IsEmpty());
  EXPECT_THAT(nodes[1].Contents("hall"), Contains("ruby").Times(1));
  EXPECT_GE(nodes[1].Metric("umwelt_shard_moves_total"), 3);
}

}  // namespace
}  // namespace umwelt
