// Two nodes in virtual time, on a link that a test can cut between any two messages.
#pragma once

#include <array>
#include <climits>
#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "services/cluster/node.h"
#include "services/content/loader.h"
#include "services/store/open.h"

namespace umwelt {

class ManualTransport final : public PeerTransport {
 public:
  void Send(NodeId /*to*/, v1::PeerMessage&& message) override {
    if (linked) sent.push_back(std::move(message));
  }

  bool linked = false;
  std::deque<v1::PeerMessage> sent;
};

class RecordingStream final : public PlayerStream {
 public:
  void Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) override {
    next_id = next_command_id;
    recovered = std::move(unacknowledged);
  }
  void Deliver(Frame frame) override {
    for (const EncodedPercept& percept : frame.percepts) {
      v1::PlayResponse response;
      response.ParseFromString(*percept);
      for (const v1::Percept& each : response.percepts()) {
        text += each.text() + '\n';
        percepts.push_back(each);
      }
    }
    if (!frame.results.empty()) text_at_last_result = text;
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
  std::vector<v1::Percept> percepts;
  std::string text;
  std::string text_at_last_result;
  std::vector<v1::Result> results;
  // Those that came with the welcome.
  std::vector<v1::Result> recovered;
  bool paused = false;
  v1::CloseReason closed = v1::CLOSE_REASON_UNSPECIFIED;
};

// Node 0 has the hall, and node 1 the yard.
class TwoNodes : public testing::Test {
 protected:
  void SetUp() override {
    dir_.Put("world.yaml", R"(
format: 1
playable: [{kind: mortal, start: hall, death: {wakes: yard}}]
kinds: {mortal: {is: human, life: {}}, loaf: {is: item}, window: {relays: {light: 1}}}
doors: {gate: {noun: gate, state: open}}
region: hall
places:
  hall: {size: [1, 1], exits: {east: {to: yard, door: gate}}, population: [{kind: window, channel: w}]}
)" + more_places);
    dir_.Put("yard.yaml", R"(
places:
  yard:
    size: [1, 1]
    exits: {west: {to: hall, door: gate}}
    population: [{kind: window, channel: w}, loaf]
)" + more_yard);
    dir_.Put("scripts/verbs.lua", R"(
verb "blink" { forms = { "blink" }, help = "Teleports.", run = function(act) act.actor:teleport("yard") end }
verb "perish" { forms = { "perish" }, help = "Kills.", run = function(act) act.actor:kill() end }
)");
    const LoadedWorld loaded = LoadWorld(dir_.path());
    ASSERT_TRUE(loaded.problems.empty()) << Describe(loaded.problems.front());
    const Revision revision =
        *writer_.Call([&](Store& store) { return store.Publish(loaded.world); });
    shards = {revision.shards.at("hall"), revision.shards.at("yard")};
    for (const int n : {0, 1}) {
      nodes[n] =
          std::make_unique<Node>("test", revision, writer_, meter_,
                                 RuntimeOptions{.scheduler = RuntimeOptions::Scheduler::kVirtual},
                                 transports_[n], cluster_);
    }
    Link();
    for (const int n : {0, 1}) Assign(n, {shards[n]});
    Wait(std::chrono::seconds(1));
  }

  void Assign(int node, const std::set<ShardId>& assigned) {
    ASSERT_TRUE(nodes[node]->loader().Assign(assigned, kNoDeadline).ok());
  }

  void Link() {
    for (const int n : {0, 1}) transports_[n].linked = true;
    for (const int n : {0, 1}) nodes[n]->peer_router().Linked(IdOf(1 - n));
  }

  // What is on its way is lost.
  void Cut() {
    for (const int n : {0, 1}) transports_[n] = {};
    for (const int n : {0, 1}) nodes[n]->peer_router().Unlinked(IdOf(1 - n));
  }

  // Delivers at most `messages`, in no time. Returns whether none was left.
  bool DeliverMessages(int messages) {
    for (; messages > 0; --messages) {
      for (const auto& node : nodes) node->runtime().Advance(Millis(0));
      const int from = transports_[0].sent.empty() ? 1 : 0;
      if (transports_[from].sent.empty()) return true;
      v1::PeerMessage message = std::move(transports_[from].sent.front());
      transports_[from].sent.pop_front();
      if (tamper) tamper(message);
      nodes[1 - from]->peer_router().Receive(IdOf(from), std::move(message));
    }
    return false;
  }

  void Wait(Millis span) {
    constexpr Millis kStep(50);
    for (Millis waited(0); waited < span; waited += kStep) {
      for (const auto& node : nodes) node->runtime().Advance(kStep);
      DeliverMessages(INT_MAX);
    }
  }

  std::shared_ptr<RecordingStream> Join(int node, const std::string& name,
                                        const std::string& place) {
    const Account account = *writer_.Call([&](Store& store) {
      return store.CreateAccount(name, "", *nodes[node]->NewCharacterRow(name, "", place));
    });
    return Resume(node, account.name);
  }

  std::shared_ptr<RecordingStream> Resume(int node, const std::string& name) {
    const Account account = *writer_.Call([&](Store& store) { return store.FindAccount(name); });
    auto player = std::make_shared<RecordingStream>();
    player->session = nodes[node]->Join(account.character, {.percepts = percept_options}, player);
    Wait(std::chrono::seconds(1));
    return player;
  }

  std::string Do(RecordingStream& player, const std::string& line) {
    player.text.clear();
    player.Send(line);
    Wait(std::chrono::seconds(1));
    return player.text;
  }

  void CheckWait(RecordingStream& player, PlayerSession::Outage outage) {
    static_cast<PlayerSession&>(*player.session).CheckWait(nodes[0]->runtime().Now(), outage);
  }

  // In the hall's region.
  std::string more_places;
  // At the end of the yard's file.
  std::string more_yard;
  PerceptOptions percept_options{.text = true};
  std::array<ShardId, 2> shards{};
  // Changes each message on its way.
  std::function<void(v1::PeerMessage&)> tamper;

 private:
  static NodeId IdOf(int node) { return static_cast<NodeId>(node + 1); }

  TempDir dir_;
  Meter meter_;
  ClusterControl cluster_;
  Writer writer_{*OpenStore(kInMemory, Access::kServe), Writer::Mode::kInline, meter_};
  std::array<ManualTransport, 2> transports_;

 protected:
  std::array<std::unique_ptr<Node>, 2> nodes;
};

}  // namespace umwelt
