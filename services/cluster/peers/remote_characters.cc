#include "services/cluster/peers/remote_characters.h"

#include <iterator>
#include <utility>
#include <vector>

namespace umwelt {
namespace {

Frame FrameOf(v1::RemoteFrame& sent) {
  Frame frame;
  for (std::string& percept : *sent.mutable_percepts()) {
    frame.percepts.push_back(std::make_shared<const std::string>(std::move(percept)));
  }
  frame.results.assign(std::make_move_iterator(sent.mutable_results()->begin()),
                       std::make_move_iterator(sent.mutable_results()->end()));
  return frame;
}

}  // namespace

class RemoteCharacters::RemoteCommandSink final : public CommandSink {
 public:
  RemoteCommandSink(RemoteCharacters& remote_characters, NodeId node, uint64_t visit)
      : remote_characters_(remote_characters), node_(node), visit_(visit) {}

  void Submit(v1::Command command) override {
    v1::PeerMessage message;
    *message.mutable_command() = std::move(command);
    Send(std::move(message));
  }

  void Acknowledge(uint64_t command_id) override {
    v1::PeerMessage message;
    message.set_acknowledge(command_id);
    Send(std::move(message));
  }

  void Release() override { remote_characters_.Release(visit_); }

 private:
  void Send(v1::PeerMessage message) {
    message.set_visit(visit_);
    remote_characters_.transport_.Send(node_, std::move(message));
  }

  RemoteCharacters& remote_characters_;
  const NodeId node_;
  const uint64_t visit_;
};

void RemoteCharacters::Attach(ShardLocation where, EntityId place, EntityId character,
                              const AttachParams& params) {
  v1::PeerMessage message;
  v1::RemoteAttach& request = *message.mutable_attach();
  request.set_place(Raw(place));
  request.set_character(Raw(character));
  request.set_text(params.text);
  request.set_login(params.login);
  request.mutable_unanswered()->Add(params.unanswered.begin(), params.unanswered.end());

  const auto visit = std::make_shared<Visit>();
  visit->where = where;
  visit->controller = params.controller;
  const std::scoped_lock lock(mutex_);
  visits_[++last_number_] = visit;
  message.set_visit(last_number_);
  transport_.Send(where.node, std::move(message));
}

void RemoteCharacters::Receive(v1::PeerMessage message) {
  using enum Controller::DetachReason;
  if (message.has_detached()) {
    return End(message.visit(), message.detached().replaced() ? kReplaced : kMoved);
  }
  std::unique_lock lock(mutex_);
  const auto found = visits_.find(message.visit());
  if (found == visits_.end()) return;
  const std::shared_ptr<Visit> visit = found->second;
  lock.unlock();

  const std::scoped_lock turn(visit->mutex);
  if (visit->controller == nullptr) return;
  if (message.has_attached()) {
    visit->controller->Attached(
        std::make_shared<RemoteCommandSink>(*this, visit->where.node, message.visit()),
        message.attached().login(), message.attached().log());
  } else {
    visit->controller->Deliver(FrameOf(*message.mutable_frame()));
  }
}

void RemoteCharacters::Recall(const std::function<bool(const ShardLocation&)>& which) {
  std::vector<uint64_t> numbers;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [number, visit] : visits_) {
      if (which(visit->where)) numbers.push_back(number);
    }
  }
  for (const uint64_t number : numbers) End(number, Controller::DetachReason::kMoved);
}

std::shared_ptr<RemoteCharacters::Visit> RemoteCharacters::Release(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto visit = visits_.extract(number);
  if (visit.empty()) return nullptr;
  v1::PeerMessage message;
  message.set_visit(number);
  message.set_release(true);
  transport_.Send(visit.mapped()->where.node, std::move(message));
  return visit.mapped();
}

void RemoteCharacters::End(uint64_t number, Controller::DetachReason reason) {
  const std::shared_ptr<Visit> visit = Release(number);
  if (visit == nullptr) return;
  std::unique_lock turn(visit->mutex);
  const std::shared_ptr<Controller> controller = std::exchange(visit->controller, nullptr);
  turn.unlock();
  controller->Detached(reason);
}

}  // namespace umwelt
