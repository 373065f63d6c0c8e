#include "services/cluster/sessions/remote_sessions.h"

#include <vector>

namespace umwelt {

class RemoteSessions::RemoteController final : public Controller {
 public:
  RemoteController(RemoteSessions& remote_sessions, Key key)
      : remote_sessions_(remote_sessions), key_(std::move(key)) {}

  void Obey(v1::PeerMessage& message) {
    const std::scoped_lock lock(mutex_);
    if (sink_ == nullptr) return;
    if (message.has_command()) {
      sink_->Submit(std::move(*message.mutable_command()));
    } else {
      sink_->Acknowledge(message.acknowledge());
    }
  }

  void LetGo() {
    const std::scoped_lock lock(mutex_);
    wanted_ = false;
    if (sink_ != nullptr) std::exchange(sink_, nullptr)->Release();
  }

  void Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                const v1::CommandLog& log) override {
    const std::scoped_lock lock(mutex_);
    if (!wanted_) return sink->Release();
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
    Send(std::move(message));
  }

  void Detached(DetachReason reason) override {
    {
      const std::scoped_lock lock(mutex_);
      sink_ = nullptr;
    }
    v1::PeerMessage message;
    message.mutable_detached()->set_replaced(reason == DetachReason::kReplaced);
    Send(std::move(message));
    remote_sessions_.Forget(key_);
  }

 private:
  void Send(v1::PeerMessage message) {
    message.set_visit(key_.second);
    remote_sessions_.transport_.Send(key_.first, std::move(message));
  }

  RemoteSessions& remote_sessions_;
  const Key key_;
  std::mutex mutex_;
  std::shared_ptr<CommandSink> sink_;
  bool wanted_ = true;
};

void RemoteSessions::Receive(NodeId from, v1::PeerMessage message) {
  const Key key(from, message.visit());
  if (message.has_attach()) return Admit(key, message.attach());

  std::unique_lock lock(mutex_);
  const auto found = visits_.find(key);
  if (found == visits_.end()) return;
  const std::shared_ptr<RemoteController> controller = found->second;
  if (message.release()) visits_.erase(found);
  lock.unlock();
  if (message.release()) {
    controller->LetGo();
  } else {
    controller->Obey(message);
  }
}

void RemoteSessions::Dismiss(NodeId from) {
  std::vector<std::shared_ptr<RemoteController>> gone;
  {
    const std::scoped_lock lock(mutex_);
    auto visit = visits_.lower_bound({from, 0});
    for (; visit != visits_.end() && visit->first.first == from; visit = visits_.erase(visit)) {
      gone.push_back(visit->second);
    }
  }
  for (const auto& controller : gone) controller->LetGo();
}

void RemoteSessions::Admit(Key key, const v1::RemoteAttach& request) {
  const auto controller = std::make_shared<RemoteController>(*this, key);
  const auto shard = shards_.FindByPlace(EntityId{request.place()}).second;
  if (shard == nullptr) return controller->Detached(Controller::DetachReason::kMoved);
  {
    const std::scoped_lock lock(mutex_);
    visits_[key] = controller;
  }
  shard->Attach(EntityId{request.place()}, EntityId{request.character()},
                {controller,
                 request.text(),
                 request.login(),
                 {request.unanswered().begin(), request.unanswered().end()}});
}

void RemoteSessions::Forget(Key key) {
  const std::scoped_lock lock(mutex_);
  visits_.erase(key);
}

}  // namespace umwelt
