#include "services/cluster/peers/remote_characters.h"

#include <iterator>
#include <utility>
#include <vector>

namespace umwelt {
namespace {

Frame FrameOf(v1::VisitFrame& sent) {
  Frame frame;
  for (std::string& percept : *sent.mutable_percepts()) {
    frame.percepts.push_back(std::make_shared<const std::string>(std::move(percept)));
  }
  frame.results.assign(std::make_move_iterator(sent.mutable_results()->begin()),
                       std::make_move_iterator(sent.mutable_results()->end()));
  return frame;
}

}  // namespace

class Envoys::FarBody final : public Body {
 public:
  FarBody(Envoys& envoys, NodeId node, uint64_t visit)
      : envoys_(envoys), node_(node), visit_(visit) {}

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

  void Release() override { envoys_.Release(visit_); }

 private:
  void Send(v1::PeerMessage message) {
    message.set_visit(visit_);
    envoys_.wire_.Send(node_, std::move(message));
  }

  Envoys& envoys_;
  const NodeId node_;
  const uint64_t visit_;
};

void Envoys::Attach(Residence where, EntityId place, EntityId character,
                    const Attachment& attachment) {
  v1::PeerMessage message;
  v1::VisitRequest& request = *message.mutable_attach();
  request.set_place(Raw(place));
  request.set_character(Raw(character));
  request.set_text(attachment.text);
  request.set_login(attachment.login);
  request.mutable_unanswered()->Add(attachment.unanswered.begin(), attachment.unanswered.end());

  const auto visit = std::make_shared<Visit>();
  visit->where = where;
  visit->controller = attachment.controller;
  const std::scoped_lock lock(mutex_);
  visits_[++last_number_] = visit;
  message.set_visit(last_number_);
  wire_.Send(where.node, std::move(message));
}

void Envoys::Receive(v1::PeerMessage message) {
  using enum Controller::Loss;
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
        std::make_shared<FarBody>(*this, visit->where.node, message.visit()),
        message.attached().login(), message.attached().log());
  } else {
    visit->controller->Deliver(FrameOf(*message.mutable_frame()));
  }
}

void Envoys::Recall(const std::function<bool(const Residence&)>& which) {
  std::vector<uint64_t> numbers;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [number, visit] : visits_) {
      if (which(visit->where)) numbers.push_back(number);
    }
  }
  for (const uint64_t number : numbers) End(number, Controller::Loss::kMoved);
}

std::shared_ptr<Envoys::Visit> Envoys::Release(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto visit = visits_.extract(number);
  if (visit.empty()) return nullptr;
  v1::PeerMessage message;
  message.set_visit(number);
  message.set_release(true);
  wire_.Send(visit.mapped()->where.node, std::move(message));
  return visit.mapped();
}

void Envoys::End(uint64_t number, Controller::Loss loss) {
  const std::shared_ptr<Visit> visit = Release(number);
  if (visit == nullptr) return;
  std::unique_lock turn(visit->mutex);
  const std::shared_ptr<Controller> controller = std::exchange(visit->controller, nullptr);
  turn.unlock();
  controller->Detached(loss);
}

}  // namespace umwelt
