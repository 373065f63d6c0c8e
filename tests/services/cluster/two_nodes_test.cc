#include "tests/services/cluster/two_nodes.h"

#include <algorithm>

#include <gmock/gmock.h>

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;
using Outage = PlayerSession::Outage;

TEST_F(TwoNodes, RelaysShowThePresentStateOnceTheLinkIsBack) {
  const auto ann = Join(0, "Ann", "hall");
  const auto bob = Join(1, "Bob", "yard");
  EXPECT_THAT(Do(*ann, "look"), HasSubstr("Through the window, you see a loaf."));
  Cut();
  Do(*bob, "take loaf");
  EXPECT_THAT(Do(*ann, "look"), HasSubstr("a loaf"));
  Link();
  Wait(seconds(1));
  EXPECT_THAT(Do(*ann, "look"), Not(HasSubstr("a loaf")));
}

TEST_F(TwoNodes, AWindowIsPutRightIfWhatWentByWayOfTheStoreComesLast) {
  const auto ann = Join(0, "Ann", "hall");
  const auto window = [&](int node, const char* place) {
    v1::InspectRequest request;
    request.set_subject(place);
    const v1::InspectResponse truth = *nodes[node]->Admin<v1::InspectResponse>(request);
    return std::ranges::find(truth.entities(), "window", &v1::EntityReport::kind)->id();
  };
  auto late = std::make_shared<v1::PlaceMessage>();
  late->set_from(Raw(PlaceId("yard")));
  late->set_from_entity(window(1, "yard"));
  late->set_to_entity(window(0, "hall"));
  late->mutable_relayed()->mutable_lasting();
  nodes[1]->router().Send(late);
  Wait(seconds(1));
  EXPECT_THAT(Do(*ann, "look"), HasSubstr("Through the window, you see a loaf."));
}

TEST_F(TwoNodes, AWindowIsPutRightIfTheLastWordOfAMovedShardComesLast) {
  const auto ann = Join(0, "Ann", "hall");
  ASSERT_TRUE(nodes[1]->loader().Unload({shards[1]}, Millis(0)));
  Assign(0, {shards[0], shards[1]});
  nodes[0]->runtime().Advance(seconds(1));
  Wait(seconds(1));
  EXPECT_THAT(Do(*ann, "look"), HasSubstr("Through the window, you see a loaf."));
}

TEST_F(TwoNodes, ADoorIsOneThingAgainOnceTheLinkIsBack) {
  const std::array players = {Join(0, "Ann", "hall"), Join(1, "Bob", "yard")};
  const int owner = nodes[0]->world()->door("gate").owner() == "hall" ? 0 : 1;
  Cut();
  Do(*players[owner], "close gate");
  Link();
  Wait(seconds(1));
  Do(*players[1 - owner], owner == 0 ? "west" : "east");
  EXPECT_EQ(players[1 - owner]->results.back().outcome(), v1::OUTCOME_CLOSED);
}

TEST_F(TwoNodes, ALateCopyOfARequestLeavesADoorAlone) {
  const std::array players = {Join(0, "Ann", "hall"), Join(1, "Bob", "yard")};
  const int owner = nodes[0]->world()->door("gate").owner() == "hall" ? 0 : 1;
  std::vector<std::shared_ptr<const v1::PlaceMessage>> copies;
  tamper = [&](const v1::PeerMessage& message) {
    if (message.place().has_door_request())
      copies.push_back(std::make_shared<v1::PlaceMessage>(message.place()));
  };
  for (const char* line : {"close gate", "open gate", "open gate"}) Do(*players[1 - owner], line);
  ASSERT_EQ(copies.size(), 3);
  ASSERT_EQ(players[1 - owner]->results.back().outcome(), v1::OUTCOME_ALREADY_SO);
  Do(*players[owner], "close gate");

  for (const auto& copy : copies) nodes[owner]->router().Deliver(copy);
  Do(*players[owner], "close gate");
  EXPECT_EQ(players[owner]->results.back().outcome(), v1::OUTCOME_ALREADY_SO);
}

TEST_F(TwoNodes, EachCommandIsCarriedOutOnceWhereverTheLinkIsCut) {
  const auto ann = Join(0, "Ann", "yard");
  bool uncut = false;
  for (int messages = 1; !uncut; ++messages) {
    SCOPED_TRACE(messages);
    ann->results.clear();
    for (const char* line : {"take loaf", "west", "east", "drop loaf"}) ann->Send(line);
    for (int left = messages; left > 0 && ann->results.size() < 4;) {
      if (!DeliverMessages(1)) {
        --left;
        continue;
      }
      for (const auto& node : nodes) node->runtime().Advance(Millis(10));
    }
    uncut = ann->results.size() == 4;
    Cut();
    Link();
    Wait(seconds(2));
    for (const auto& node : nodes) ASSERT_TRUE(node->loader().LoadAssigned().ok());
    ASSERT_EQ(ann->results.size(), 4);
    for (const v1::Result& result : ann->results) ASSERT_EQ(result.outcome(), v1::OUTCOME_OK);
    ann->session->Acknowledge(ann->results.back().command_id());
  }
}

TEST_F(TwoNodes, ACommandThatNeedsAShardOutOfReachWaitsWithANoticeAndIsThenRefused) {
  const auto ann = Join(0, "Ann", "hall");
  Cut();
  ann->Send("look east");
  CheckWait(*ann, Outage::kSomeShards);
  Wait(seconds(14));
  CheckWait(*ann, Outage::kSomeShards);
  EXPECT_TRUE(ann->paused);
  EXPECT_THAT(ann->results, testing::IsEmpty());
  Wait(seconds(2));
  ASSERT_EQ(ann->results.size(), 1);
  EXPECT_EQ(ann->results[0].outcome(), v1::OUTCOME_UNAVAILABLE);
  EXPECT_FALSE(ann->paused);
}

TEST_F(TwoNodes, AStaleOwnerGivesUpItsShardAndItsPlayersWhenItHearsOfALaterEpoch) {
  const auto bob = Join(1, "Bob", "yard");
  Assign(0, {shards[0], shards[1]});
  Wait(seconds(1));
  EXPECT_EQ(nodes[1]->shards().Find(shards[1]), nullptr);
  EXPECT_THAT(Do(*bob, "take loaf"), HasSubstr("You take the loaf."));
}

TEST_F(TwoNodes, ARequestToAttachIsOnlyForTheEpochThatItWasSentTo) {
  v1::PeerMessage copy;
  tamper = [&](const v1::PeerMessage& message) {
    if (message.has_attach() && !copy.has_attach()) copy = message;
  };
  const auto ann = Join(0, "Ann", "yard");
  ASSERT_TRUE(nodes[1]->loader().Unload({shards[1]}, Millis(1000)));
  Assign(1, {shards[1]});
  Wait(seconds(1));
  nodes[1]->peer_router().Receive(NodeId{1}, copy);
  EXPECT_THAT(Do(*ann, "take loaf"), HasSubstr("You take the loaf."));
}

TEST_F(TwoNodes, AResultThatWasNeverStoredOutlivesItsShardWhileTheSessionDoes) {
  const auto ann = Join(0, "Ann", "yard");
  Do(*ann, "look");
  Assign(0, {shards[0], shards[1]});
  Wait(seconds(1));
  Do(*ann, "take loaf");
  EXPECT_THAT(Resume(1, "Ann")->recovered,
              testing::ElementsAre(testing::Property(&v1::Result::verb, "look"),
                                   testing::Property(&v1::Result::verb, "take")));
}

TEST_F(TwoNodes, APlayerWhoseShardIsOutOfReachIsToldAndInTheEndSentElsewhere) {
  const auto ann = Join(0, "Ann", "yard");
  const auto check_wait = [&](Millis after, Outage outage = Outage::kSomeShards) {
    Wait(after);
    CheckWait(*ann, outage);
  };
  Cut();
  check_wait(Millis(0));
  EXPECT_FALSE(ann->paused);
  check_wait(PlayerSession::kNoticeDelay);
  EXPECT_TRUE(ann->paused);
  Link();
  check_wait(Millis(100));
  EXPECT_FALSE(ann->paused);

  Cut();
  check_wait(Millis(0));
  check_wait(PlayerSession::kMaxWait, Outage::kWholeWorld);
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_UNSPECIFIED);
  check_wait(PlayerSession::kMaxWait);
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_UNAVAILABLE);
  v1::InspectRequest request;
  request.set_subject("yard");
  EXPECT_THAT(nodes[0]->Admin<v1::InspectResponse>(request).status().ToString(),
              HasSubstr("shard \"yard\" runs on no node that this one can reach"));
}

}  // namespace
}  // namespace umwelt
