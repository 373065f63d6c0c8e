// Two nodes in virtual time, on a wire that a test can cut between any two messages.
#include <algorithm>
#include <array>
#include <climits>
#include <deque>
#include <memory>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/cluster/node.h"
#include "services/content/loader.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;
using Outage = PlayerSession::Outage;

class HandWire final : public PeerTransport {
 public:
  void Send(NodeId /*to*/, v1::PeerMessage&& message) override {
    if (linked) sent.push_back(std::move(message));
  }

  bool linked = false;
  std::deque<v1::PeerMessage> sent;
};

class Onlooker final : public PlayerStream {
 public:
  void Welcome(uint64_t next_command_id, std::vector<v1::Result> /*results*/) override {
    next_id = next_command_id;
  }
  void Deliver(Frame frame) override {
    for (const EncodedPercept& percept : frame.percepts) {
      v1::PlayResponse response;
      response.ParseFromString(*percept);
      for (const v1::Percept& each : response.percepts()) text += each.text() + '\n';
    }
    results.insert(results.end(), frame.results.begin(), frame.results.end());
  }
  void Notify(const v1::Notice& notice) override { paused = notice.paused(); }
  void Close(v1::CloseReason reason, const std::string& /*message*/) override { closed = reason; }

  void Send(const std::string& line) {
    v1::Command command;
    command.set_id(next_id++);
    command.set_text(line);
    session->Submit(command);
  }

  std::shared_ptr<Session> session;
  uint64_t next_id = 0;
  std::string text;
  std::vector<v1::Result> results;
  bool paused = false;
  v1::CloseReason closed = v1::CLOSE_REASON_UNSPECIFIED;
};

// Node 0 has the hall, and node 1 the yard.
class TwoNodes : public testing::Test {
 protected:
  void SetUp() override {
    dir_.Put("world.yaml", R"(
format: 1
playable: [{kind: human, start: hall}]
kinds: {loaf: {is: item}, window: {relays: {light: 1}}}
doors: {gate: {noun: gate, state: open}}
region: hall
places:
  hall: {size: [1, 1], exits: {east: {to: yard, door: gate}}, population: [{kind: window, channel: w}]}
)");
    dir_.Put("yard.yaml", R"(
places:
  yard:
    size: [1, 1]
    exits: {west: {to: hall, door: gate}}
    population: [{kind: window, channel: w}, loaf]
)");
    const Revision revision =
        *writer_.Call([&](Store& store) { return store.Publish(LoadWorld(dir_.path()).world); });
    shards = {revision.shards.at("hall"), revision.shards.at("yard")};
    for (const int n : {0, 1}) {
      nodes[n] = std::make_unique<Node>(
          "test", revision, writer_, meter_,
          RuntimeOptions{.scheduler = RuntimeOptions::Scheduler::kVirtual}, wires_[n], membership_);
    }
    Link();
    for (const int n : {0, 1}) Hold(n, {shards[n]});
    Wait(seconds(1));
  }

  void Hold(int node, const std::set<ShardId>& held) {
    nodes[node]->shards().Hold(held, kNoExpiry);
    ASSERT_TRUE(nodes[node]->shards().Tend().ok());
  }

  void Link() {
    for (const int n : {0, 1}) wires_[n].linked = true;
    for (const int n : {0, 1}) nodes[n]->peer_router().Linked(IdOf(1 - n));
  }

  // What is on its way is lost.
  void Cut() {
    for (const int n : {0, 1}) wires_[n] = {};
    for (const int n : {0, 1}) nodes[n]->peer_router().Unlinked(IdOf(1 - n));
  }

  // Carries at most `messages`, in no time. Returns whether there was no more to carry.
  bool Carry(int messages) {
    for (; messages > 0; --messages) {
      for (const auto& node : nodes) node->runtime().Advance(Millis(0));
      const int from = wires_[0].sent.empty() ? 1 : 0;
      if (wires_[from].sent.empty()) return true;
      v1::PeerMessage message = std::move(wires_[from].sent.front());
      wires_[from].sent.pop_front();
      nodes[1 - from]->peer_router().Receive(IdOf(from), std::move(message));
    }
    return false;
  }

  void Wait(Millis span) {
    constexpr Millis kStep(50);
    for (Millis waited(0); waited < span; waited += kStep) {
      for (const auto& node : nodes) node->runtime().Advance(kStep);
      Carry(INT_MAX);
    }
  }

  std::shared_ptr<Onlooker> Join(int node, const std::string& name, const std::string& place) {
    const Account account = *writer_.Call([&](Store& store) {
      return store.CreateAccount(name, "", *nodes[node]->NewCharacterRow(name, "", place));
    });
    auto player = std::make_shared<Onlooker>();
    player->session = nodes[node]->Join(account.character, true, player);
    Wait(seconds(1));
    return player;
  }

  std::string Do(Onlooker& player, const std::string& line) {
    player.text.clear();
    player.Send(line);
    Wait(seconds(1));
    return player.text;
  }

  void Review(Onlooker& player, Outage outage) {
    static_cast<PlayerSession&>(*player.session).Review(nodes[0]->runtime().Now(), outage);
  }

  std::array<ShardId, 2> shards{};

 private:
  static NodeId IdOf(int node) { return static_cast<NodeId>(node + 1); }

  TempDir dir_;
  Meter meter_;
  Membership membership_;
  Writer writer_{*OpenStore(kInMemory, Access::kServe), Writer::Mode::kInline, meter_};
  std::array<HandWire, 2> wires_;

 protected:
  std::array<std::unique_ptr<Node>, 2> nodes;
};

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
  nodes[1]->shards().Send(late);
  Wait(seconds(1));
  EXPECT_THAT(Do(*ann, "look"), HasSubstr("Through the window, you see a loaf."));
}

TEST_F(TwoNodes, AWindowIsPutRightIfTheLastWordOfAMovedShardComesLast) {
  const auto ann = Join(0, "Ann", "hall");
  ASSERT_TRUE(nodes[1]->shards().Unload({shards[1]}, Millis(0)));
  Hold(0, {shards[0], shards[1]});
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

TEST_F(TwoNodes, EachCommandIsCarriedOutOnceWhereverTheLinkIsCut) {
  const auto ann = Join(0, "Ann", "yard");
  bool uncut = false;
  for (int messages = 1; !uncut; ++messages) {
    SCOPED_TRACE(messages);
    ann->results.clear();
    for (const char* line : {"take loaf", "west", "east", "drop loaf"}) ann->Send(line);
    for (int left = messages; left > 0 && ann->results.size() < 4;) {
      if (!Carry(1)) {
        --left;
        continue;
      }
      for (const auto& node : nodes) node->runtime().Advance(Millis(10));
    }
    uncut = ann->results.size() == 4;
    Cut();
    Link();
    Wait(seconds(2));
    for (const auto& node : nodes) ASSERT_TRUE(node->shards().Tend().ok());
    ASSERT_EQ(ann->results.size(), 4);
    for (const v1::Result& result : ann->results) ASSERT_EQ(result.outcome(), v1::OUTCOME_OK);
    ann->session->Acknowledge(ann->results.back().command_id());
  }
}

TEST_F(TwoNodes, ACommandThatNeedsAShardOutOfReachWaitsWithANoticeAndIsThenRefused) {
  const auto ann = Join(0, "Ann", "hall");
  Cut();
  ann->Send("look east");
  Review(*ann, Outage::kSomeShards);
  Wait(seconds(14));
  Review(*ann, Outage::kSomeShards);
  EXPECT_TRUE(ann->paused);
  EXPECT_THAT(ann->results, testing::IsEmpty());
  Wait(seconds(2));
  ASSERT_EQ(ann->results.size(), 1);
  EXPECT_EQ(ann->results[0].outcome(), v1::OUTCOME_UNAVAILABLE);
  EXPECT_FALSE(ann->paused);
}

TEST_F(TwoNodes, AStaleOwnerGivesUpItsShardAndItsPlayersWhenItHearsOfALaterLoad) {
  const auto bob = Join(1, "Bob", "yard");
  Hold(0, {shards[0], shards[1]});
  Wait(seconds(1));
  EXPECT_EQ(nodes[1]->shards().Find(shards[1]), nullptr);
  EXPECT_THAT(Do(*bob, "take loaf"), HasSubstr("You take the loaf."));
}

TEST_F(TwoNodes, APlayerWhoseShardIsOutOfReachIsToldAndInTheEndSentElsewhere) {
  const auto ann = Join(0, "Ann", "yard");
  const auto review = [&](Millis after, Outage outage = Outage::kSomeShards) {
    Wait(after);
    Review(*ann, outage);
  };
  Cut();
  review(Millis(0));
  EXPECT_FALSE(ann->paused);
  review(PlayerSession::kQuietWait);
  EXPECT_TRUE(ann->paused);
  Link();
  review(Millis(100));
  EXPECT_FALSE(ann->paused);

  Cut();
  review(Millis(0));
  review(PlayerSession::kLongestWait, Outage::kWholeWorld);
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_UNSPECIFIED);
  review(PlayerSession::kLongestWait);
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_UNAVAILABLE);
  v1::InspectRequest request;
  request.set_subject("yard");
  EXPECT_THAT(nodes[0]->Admin<v1::InspectResponse>(request).status().ToString(),
              HasSubstr("shard \"yard\" runs on no node that this one can reach"));
}

}  // namespace
}  // namespace umwelt
