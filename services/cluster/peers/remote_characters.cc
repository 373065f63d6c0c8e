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
  if (sent.has_listener() || !sent.chat().empty()) {
    frame.channels = std::make_shared<ForChannels>(
        ForChannels{.chat = {sent.chat().begin(), sent.chat().end()}});
    if (sent.has_listener()) frame.channels->listener = sent.listener();
  }
  if (sent.has_continuation())
    frame.continuation =
        std::make_shared<v1::Continuation>(std::move(*sent.mutable_continuation()));
  return frame;
}

}  // namespace

class RemoteCharacters::RemoteCommandSink final : public CommandSink {
 public:
  RemoteCommandSink(RemoteCharacters& owner, NodeId node, uint64_t attachment)
      : owner_(owner), node_(node), attachment_(attachment) {}

  void Submit(v1::Command command) override {
    v1::PeerMessage message;
    *message.mutable_command() = std::move(command);
    Send(std::move(message));
  }

  void Steer(const v1::Steer& steer) override {
    v1::PeerMessage message;
    *message.mutable_steer() = steer;
    Send(std::move(message));
  }

  void Acknowledge(uint64_t command_id) override {
    v1::PeerMessage message;
    message.set_acknowledge(command_id);
    Send(std::move(message));
  }

  void Release() override { owner_.Release(attachment_); }

 private:
  void Send(v1::PeerMessage message) {
    message.set_attachment(attachment_);
    owner_.transport_.Send(node_, std::move(message));
  }

  RemoteCharacters& owner_;
  const NodeId node_;
  const uint64_t attachment_;
};

void RemoteCharacters::Attach(ShardLocation where, EntityId place, EntityId character,
                              const AttachParams& params) {
  v1::PeerMessage message;
  v1::RemoteAttach& request = *message.mutable_attach();
  request.set_epoch(where.fence.epoch);
  request.set_place(Raw(place));
  request.set_character(Raw(character));
  request.set_text(params.percepts.text);
  request.set_compact_motion(params.percepts.compact_motion);
  request.set_login(params.login);
  request.mutable_unanswered()->Add(params.unanswered.begin(), params.unanswered.end());
  *request.mutable_answered() = params.answered;
  if (params.continuation != nullptr) *request.mutable_continuation() = *params.continuation;

  const auto attachment = std::make_shared<Attachment>();
  attachment->where = where;
  attachment->controller = params.controller;
  const std::scoped_lock lock(mutex_);
  attachments_[++last_number_] = attachment;
  message.set_attachment(last_number_);
  transport_.Send(where.node, std::move(message));
}

void RemoteCharacters::Receive(v1::PeerMessage message) {
  if (message.has_detached()) return End(message.attachment(), message.detached());
  std::unique_lock lock(mutex_);
  const auto found = attachments_.find(message.attachment());
  if (found == attachments_.end()) return;
  const std::shared_ptr<Attachment> attachment = found->second;
  lock.unlock();

  const std::scoped_lock delivery_lock(attachment->mutex);
  if (attachment->controller == nullptr) return;
  if (message.has_attached()) {
    attachment->controller->Attached(
        std::make_shared<RemoteCommandSink>(*this, attachment->where.node, message.attachment()),
        message.attached().login(), message.attached().log());
  } else {
    attachment->controller->Deliver(FrameOf(*message.mutable_frame()));
  }
}

void RemoteCharacters::DetachIf(const std::function<bool(const ShardLocation&)>& which) {
  std::vector<uint64_t> numbers;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [number, attachment] : attachments_) {
      if (which(attachment->where)) numbers.push_back(number);
    }
  }
  for (const uint64_t number : numbers) End(number, {});
}

std::shared_ptr<RemoteCharacters::Attachment> RemoteCharacters::Release(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto attachment = attachments_.extract(number);
  if (attachment.empty()) return nullptr;
  v1::PeerMessage message;
  message.set_attachment(number);
  message.set_release(true);
  transport_.Send(attachment.mapped()->where.node, std::move(message));
  return attachment.mapped();
}

void RemoteCharacters::End(uint64_t number, const v1::RemoteDetached& detached) {
  const std::shared_ptr<Attachment> attachment = Release(number);
  if (attachment == nullptr) return;
  std::unique_lock delivery_lock(attachment->mutex);
  const std::shared_ptr<Controller> controller = std::exchange(attachment->controller, nullptr);
  delivery_lock.unlock();
  using enum Controller::DetachReason;
  if (detached.place() == 0) return controller->Detached(detached.replaced() ? kReplaced : kMoved);
  Relocation relocation{ShardId{detached.shard()}, EntityId{detached.place()}};
  if (detached.has_last_result()) relocation.last_result = detached.last_result();
  controller->Relocated(relocation);
}

}  // namespace umwelt
