// A node's part in the channels.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "actors/actor_runtime.h"
#include "services/cluster/channels/chat_history.h"
#include "services/cluster/channels/chat_percepts.h"
#include "services/cluster/peers/peer_transport.h"

namespace umwelt {

// A line goes from its speaker's session to this hub, once to each other node's, and from each to
// that node's own sessions. It is not stored, and is lost with a link. Safe to call from any
// thread; never blocks, and calls no session from within a call.
class ChannelHub {
 public:
  // The most that wait for a flush, and the most names in one answer.
  static constexpr size_t kMaxQueuedLines = 4096;
  static constexpr int kMaxNamesListed = 200;

  // One session's.
  struct Ear {
    PerceptOptions options;
    std::function<void(std::vector<EncodedPercept>)> hear;
  };

  ChannelHub(std::function<std::shared_ptr<const World>()> world, PeerTransport& transport,
             ActorRuntime& runtime, Meter& meter)
      : world_(std::move(world)), transport_(transport), runtime_(runtime), meter_(meter) {}

  // Returns the number by which the other calls know the session.
  uint64_t Open(Ear ear);
  void Close(uint64_t session);
  // Returns what the session is to get at once.
  std::vector<EncodedPercept> Take(uint64_t session, const ForChannels& output);
  void Publish(const v1::Chat& line);

  void Linked(NodeId node);
  void Receive(NodeId from, const v1::PeerMessage& message);
  void Unlinked(NodeId node);

 private:
  struct Listener {
    std::shared_ptr<const Ear> ear;
    v1::ChatListener tuned;
    std::set<std::string> blocked;
  };

  // These need the lock.
  void Tune(uint64_t session, const v1::ChatListener& tuned);
  void Answer(const Listener& listener, const ChannelSpec& channel, v1::Chat chat,
              std::vector<EncodedPercept>& answers);
  void Say(const v1::Chat& line);
  void Queue(const v1::Chat& line);
  void Broadcast(const v1::PeerMessage& message);

  void Flush();

  const std::function<std::shared_ptr<const World>()> world_;
  PeerTransport& transport_;
  ActorRuntime& runtime_;
  Meter& meter_;

  std::mutex mutex_;
  std::set<NodeId> linked_;
  std::map<uint64_t, Listener> listeners_;
  uint64_t last_session_ = 0;
  // The latest session of each name.
  std::map<std::string, uint64_t> sessions_;
  std::map<ChatGroup, std::map<uint64_t, const Listener*>> groups_;
  Roster roster_;
  ChatHistory history_;
  std::vector<ChatHistory::Line> queued_;
  Time last_flush_;
};

}  // namespace umwelt
