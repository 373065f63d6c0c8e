#include "actors/rules/entity/inhabitant.h"

#include <utility>

#include "actors/rules/command_log.h"
#include "actors/rules/entity/intent.h"
#include "actors/rules/language/phrases.h"

namespace umwelt {
namespace {

Operand OperandOf(const Thing& thing) {
  return {thing.handle, thing.self ? "yourself" : Definite(thing, "that")};
}

}  // namespace

Inhabitant::Inhabitant(const World& world, const v1::Kind& kind, const v1::EntityState& state,
                       uint64_t seed)
    : world_(world),
      player_(state.has_character()),
      thinks_(kind.has_brain() && !player_),
      senses_(world, kind, seed),
      log_(state.character().log()) {}

void Inhabitant::Receive(const Batch& batch, Time now) {
  const News news = senses_.Receive(batch, now);
  if (reporter_) reporter_->Tell(news, *senses_.scene(), now);
  if (thinks_) {
    unthought_.insert(unthought_.end(), news.events.begin(), news.events.end());
    if (unthought_.size() > kMaxUnthoughtEvents) {
      unthought_.erase(unthought_.begin(), unthought_.end() - kMaxUnthoughtEvents);
    }
  }
  if (batch.result) {
    busy_ = false;
    Conclude(*batch.result);
    Advance(now);
  }
}

void Inhabitant::Submit(v1::Command command, Time now) {
  waiting_.push_back(std::move(command));
  Advance(now);
}

void Inhabitant::Acknowledge(uint64_t command_id) { umwelt::Acknowledge(log_, command_id); }

void Inhabitant::Decide(const v1::Order& order, Time now) {
  if (busy_) return;
  v1::Command command;
  *command.mutable_order() = order;
  Begin(command, now);
}

void Inhabitant::Connect(bool text, bool resuming, Time now) {
  reporter_.emplace(world_, text);
  senses_.Observe(now);
  reporter_->View(*senses_.scene(), now);
  if (resuming) reporter_->Recall(senses_.Recall(now));
}

void Inhabitant::Disconnect() {
  reporter_.reset();
  waiting_.clear();
  frame_ = {};
}

Frame Inhabitant::TakeFrame(bool everything) {
  if (everything || !busy_ || (reporter_ && reporter_->size() >= kMaxHeldPercepts)) {
    ReleasePercepts();
  }
  return std::exchange(frame_, {});
}

Awareness Inhabitant::TakeAwareness() { return {senses_.scene(), std::exchange(unthought_, {})}; }

void Inhabitant::Advance(Time now) {
  while (!busy_ && !waiting_.empty()) {
    const v1::Command command = std::move(waiting_.front());
    waiting_.erase(waiting_.begin());
    if (command.id() <= log_.last_id()) {
      frame_.results.push_back(Recall(log_, command.id()));
    } else {
      Begin(command, now);
    }
  }
}

void Inhabitant::Begin(const v1::Command& command, Time now) {
  const Intent intent = Understand(command, *senses_.scene(), it_);
  if (intent.objects.size() == 1) it_ = intent.objects.front()->handle;

  if (intent.refusal || intent.verb->reflex != nullptr) {
    const Self self{senses_, reporter_ ? &*reporter_ : nullptr, now};
    const Answer answer = intent.refusal ? *intent.refusal : intent.verb->reflex(intent, self);
    v1::Result result;
    result.set_command_id(command.id());
    result.set_outcome(answer.outcome);
    result.set_message(answer.message);
    if (intent.verb != nullptr) result.set_verb(std::string(intent.verb->name));
    Conclude(std::move(result));
    return;
  }

  ReleasePercepts();
  busy_ = true;
  act_ = {.actor = handle(),
          .command_id = command.id(),
          .verb = intent.verb,
          .words = intent.words,
          .position = intent.position,
          .log = log_,
          .hurried = !waiting_.empty()};
  for (const ThingPtr& object : intent.objects) act_->objects.push_back(OperandOf(*object));
  if (intent.target != nullptr) act_->target = OperandOf(*intent.target);
}

void Inhabitant::Conclude(v1::Result result) {
  if (!player_) return;
  forgotten_ += Record(log_, result) ? 1 : 0;
  ReleasePercepts();
  if (reporter_) frame_.results.push_back(std::move(result));
}

void Inhabitant::ReleasePercepts() {
  if (!reporter_) return;
  std::vector<EncodedPercept> percepts = reporter_->Take();
  if (frame_.percepts.empty()) {
    frame_.percepts = std::move(percepts);
  } else {
    frame_.percepts.insert(frame_.percepts.end(), percepts.begin(), percepts.end());
  }
}

}  // namespace umwelt
