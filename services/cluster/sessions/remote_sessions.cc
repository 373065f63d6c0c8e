#include "services/cluster/sessions/remote_sessions.h"

#include <vector>

namespace umwelt {

class RemoteSessions::RemoteController final : public Controller {
 public:
  RemoteController(RemoteSessions& owner, Key key) : owner_(owner), key_(std::move(key)) {}

  // A command, a steer or an acknowledgement.
  void Forward(v1::PeerMessage& message) {
    const std::scoped_lock lock(mutex_);
    if (sink_ == nullptr) return;
    if (message.has_command()) return sink_->Submit(std::move(*message.mutable_command()));
    if (message.has_steer()) return sink_->Steer(message.steer());
    sink_->Acknowledge(message.acknowledge());
  }

  void Release() {
    const std::scoped_lock lock(mutex_);
    released_ = true;
    if (sink_ != nullptr) std::exchange(sink_, nullptr)->Release();
  }

  void Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                const v1::CommandLog& log) override {
    const std::scoped_lock lock(mutex_);
    if (released_) return sink->Release();
    sink_ = std::move(sink);
    v1::PeerMessage message;
    message.mutable_attached()->set_login(login);
    *message.mutable_attached()->mutable_log() = log;
    Send(std::move(message));
  }

  void Deliver(Frame frame) override {
    v1::PeerMessage message;
    v1::RemoteFrame& sent = *message.mutable_frame();
    for (const EncodedPercept& percept : frame.percepts) sent.add_percepts(*percept);
    for (v1::Result& result : frame.results) *sent.add_results() = std::move(result);
    if (frame.continuation != nullptr) *sent.mutable_continuation() = *frame.continuation;
    if (frame.channels != nullptr) {
      if (frame.channels->listener) *sent.mutable_listener() = *frame.channels->listener;
      sent.mutable_chat()->Add(frame.channels->chat.begin(), frame.channels->chat.end());
    }
    Send(std::move(message));
  }

  void Detached(DetachReason reason) override {
    v1::PeerMessage message;
    message.mutable_detached()->set_replaced(reason == DetachReason::kReplaced);
    End(std::move(message));
  }

  void Relocated(const Relocation& relocation) override {
    v1::PeerMessage message;
    v1::RemoteDetached& detached = *message.mutable_detached();
    detached.set_shard(Raw(relocation.shard));
    detached.set_place(Raw(relocation.place));
    if (relocation.last_result) *detached.mutable_last_result() = *relocation.last_result;
    End(std::move(message));
  }

 private:
  void End(v1::PeerMessage message) {
    std::unique_lock lock(mutex_);
    sink_ = nullptr;
    lock.unlock();
    Send(std::move(message));
    const std::scoped_lock table_lock(owner_.mutex_);
    owner_.controllers_.erase(key_);
  }

  void Send(v1::PeerMessage message) {
    message.set_attachment(key_.second);
    owner_.transport_.Send(key_.first, std::move(message));
  }

  RemoteSessions& owner_;
  const Key key_;
  std::mutex mutex_;
  std::shared_ptr<CommandSink> sink_;
  bool released_ = false;
};

void RemoteSessions::Receive(NodeId from, v1::PeerMessage message) {
  const Key key(from, message.attachment());
  if (message.has_attach()) return Attach(key, message.attach());

  std::unique_lock lock(mutex_);
  const auto found = controllers_.find(key);
  if (found == controllers_.end()) return;
  const std::shared_ptr<RemoteController> controller = found->second;
  if (message.release()) controllers_.erase(found);
  lock.unlock();
  if (message.release()) return controller->Release();
  controller->Forward(message);
}

void RemoteSessions::ReleaseAll(NodeId from) {
  std::vector<std::shared_ptr<RemoteController>> gone;
  {
    const std::scoped_lock lock(mutex_);
    auto entry = controllers_.lower_bound({from, 0});
    for (; entry != controllers_.end() && entry->first.first == from;
         entry = controllers_.erase(entry)) {
      gone.push_back(entry->second);
    }
  }
  for (const auto& controller : gone) controller->Release();
}

void RemoteSessions::Attach(Key key, const v1::RemoteAttach& request) {
  const auto controller = std::make_shared<RemoteController>(*this, key);
  const auto [id, shard] = shards_.FindByPlace(EntityId{request.place()});
  if (shard == nullptr || shards_.EpochOf(id) != request.epoch())
    return controller->Detached(Controller::DetachReason::kMoved);
  {
    const std::scoped_lock lock(mutex_);
    controllers_[key] = controller;
  }
  shard->Attach(
      EntityId{request.place()}, EntityId{request.character()},
      {controller,
       {.text = request.text(), .compact_motion = request.compact_motion()},
       request.login(),
       {request.unanswered().begin(), request.unanswered().end()},
       request.answered(),
       request.has_continuation() ? std::make_shared<const v1::Continuation>(request.continuation())
                                  : nullptr});
}

}  // namespace umwelt
