#include "actors/rules/entity/sensing_entity.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/entity/command_interpreter.h"
#include "actors/rules/entity/command_cost.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/language/quoting.h"
#include "actors/rules/perception/event_series.h"

namespace umwelt {
namespace {

Operand OperandOf(const Thing& thing, const v1::Disposition& disposition) {
  Operand operand{.handle = thing.handle, .phrase = Definite(thing, "that"), .name = thing.name};
  if (!thing.name.empty() && HasLearntName(thing, disposition) &&
      (thing.kind == nullptr || thing.name != thing.kind->name()))
    operand.name = NameToPassOn(thing.name, thing.kind == nullptr || thing.creature());
  return operand;
}

Millis TimeToHandle(size_t things) {
  return Millis(static_cast<Millis::rep>(things * std::milli::den / Inhabitant::kThingsPerSecond));
}

template <typename T>
void AppendLatest(const std::vector<T>& fresh, std::vector<T>& kept) {
  kept.insert(kept.end(), fresh.begin(), fresh.end());
  if (kept.size() > Inhabitant::kMaxUnthoughtEvents)
    kept.erase(kept.begin(), kept.end() - Inhabitant::kMaxUnthoughtEvents);
}

}  // namespace

Inhabitant::Inhabitant(const World& world, const v1::Kind& kind, const v1::EntityState& state,
                       const v1::Disposition& disposition, uint64_t seed)
    : world_(world),
      player_(state.has_character()),
      thinks_(kind.has_brain() && !player_),
      senses_(world, kind, seed, disposition),
      log_(state.character().log()) {
  senses_.SetUnits(state.character().units());
}

void Inhabitant::Receive(const Batch& batch, Time now) {
  try {
    Digest(senses_.Receive(batch, now), now);
  } catch (const std::exception& error) {
    Recover(error, now);
  }
  if (batch.think) unthought_.offers = batch.offers;
  if (!batch.result) return;
  v1::Result result = *batch.result;
  const std::unique_ptr<const Intent> intent = std::move(under_way_);
  if (intent && result.outcome() == v1::OUTCOME_OK) ChargeInvolved(involved_, now);
  if (intent && intent->verb->reflex != nullptr && result.outcome() == v1::OUTCOME_OK) {
    const Answer answer = React(*intent, now);
    result.set_outcome(answer.outcome);
    if (!answer.message.empty()) result.set_message(answer.message);
  }
  Conclude(std::move(result));
  Advance(now);
}

void Inhabitant::Digest(const News& news, Time now) {
  percepts_ += (news.entered ? 1 : 0) + news.appeared.size() + news.changed.size() +
               news.vanished.size() + news.events.size() + news.noticed.size();
  if (news.entered) ChargeInvolved(senses_.scene()->things.size(), now);
  if (reporter_) reporter_->Tell(news, senses_, now);
  if (!thinks_) return;
  for (const EventPtr& event : news.events) {
    // A brain weighs each gift by itself.
    AppendLatest(
        event->objects.empty() ? std::vector{event} : SplitByObject(*event, kMaxUnthoughtEvents),
        unthought_.events);
  }
  AppendLatest(news.noticed, unthought_.noticed);
}

Answer Inhabitant::React(const Intent& intent, Time now) {
  v1::Disposition before = senses_.disposition();
  try {
    Answer answer =
        intent.verb->reflex(intent, {world_, senses_, reporter_ ? &*reporter_ : nullptr, now});
    Digest(senses_.Refresh(now), now);
    return answer;
  } catch (const std::exception& error) {
    senses_.Restore(std::move(before));
    Recover(error, now);
    // What the Place did of it is committed.
    return intent.verb->rule != nullptr ? Answer() : InternalError();
  }
}

// The senses may be half changed, so they start again. If that throws too, the caller hears of it.
void Inhabitant::Recover(const std::exception& error, Time now) {
  faults_.emplace_back(error.what());
  Digest(senses_.Reenter(now), now);
}

void Inhabitant::Submit(v1::Command command, Time now) {
  waiting_.push_back(std::move(command));
  Advance(now);
}

void Inhabitant::Acknowledge(uint64_t command_id) { umwelt::Acknowledge(log_, command_id); }

void Inhabitant::Decide(v1::Order order, Purport purport, Time now) {
  if (busy()) return;
  v1::Command command;
  *command.mutable_order() = std::move(order);
  Begin(command, now);
  if (act_) act_->purport = std::move(purport);
}

void Inhabitant::Connect(bool text, bool resuming, Time now) {
  reporter_.emplace(world_, text);
  senses_.Observe(now);
  reporter_->View(senses_, now);
  if (resuming) reporter_->Recall(senses_.memory().Held(nullptr, now));
}

void Inhabitant::Disconnect() {
  reporter_.reset();
  waiting_.clear();
  frame_ = {};
}

Frame Inhabitant::TakeFrame(bool everything) {
  if (everything || !busy() || (reporter_ && reporter_->size() >= kMaxHeldPercepts)) {
    ReleasePercepts();
  }
  return std::exchange(frame_, {});
}

Awareness Inhabitant::TakeAwareness() {
  unthought_.scene = senses_.scene();
  return std::exchange(unthought_, {});
}

void Inhabitant::Advance(Time now) {
  while (!busy() && !waiting_.empty() && now >= ready_) {
    const v1::Command command = std::move(waiting_.front());
    waiting_.erase(waiting_.begin());
    if (command.id() <= log_.last_id()) {
      frame_.results.push_back(Recall(log_, command.id()));
    } else {
      Begin(command, now);
    }
  }
}

std::optional<Time> Inhabitant::NextDue() const {
  return busy() || waiting_.empty() ? std::nullopt : std::optional(ready_);
}

Intent Inhabitant::Interpret(const v1::Command& command) {
  try {
    Intent intent =
        Understand(world_, command, *senses_.scene(), senses_.disposition(), referents_, !player_);
    const std::vector<ThingPtr>& objects = intent.objects;
    if (objects.size() == 1) referents_.it = objects.front()->handle;
    if (!objects.empty() && (intent.plural || Group{objects}.plural())) {
      referents_.them.clear();
      for (const ThingPtr& object : objects) referents_.them.push_back(object->handle);
    }
    return intent;
  } catch (const std::exception& error) {
    faults_.emplace_back(error.what());
    return {.refusal = InternalError()};
  }
}

void Inhabitant::Begin(const v1::Command& command, Time now) {
  const Intent intent = Interpret(command);
  if (intent.objects.size() > 1) Charge(intent.objects.size(), now);
  const bool may_cost =
      player_ && !intent.refusal && senses_.panorama()->sources.size() > kFreeInvolved;
  involved_ = may_cost ? ThingsInvolved(intent, *senses_.scene(), *senses_.panorama()) : 0;

  if (intent.refusal || intent.verb->rule == nullptr) {
    ChargeInvolved(involved_, now);
    const Answer answer = intent.refusal ? *intent.refusal : React(intent, now);
    v1::Result result;
    result.set_command_id(command.id());
    result.set_outcome(answer.outcome);
    result.set_message(answer.message);
    if (intent.verb != nullptr) result.set_verb(std::string(intent.verb->name));
    Conclude(std::move(result));
    return;
  }

  if (intent.objects.size() == 1 && senses_.scene()->Find(intent.objects[0]->handle) == nullptr)
    senses_.NameHiddenDoor(*intent.objects[0]);
  ReleasePercepts();
  under_way_ = std::make_unique<const Intent>(intent);
  act_ = std::make_unique<Act>(Act{.actor = handle(),
                                   .command_id = command.id(),
                                   .verb = intent.verb,
                                   .words = intent.words,
                                   .position = intent.position,
                                   .log = log_,
                                   .hurried = !waiting_.empty(),
                                   .scene = senses_.scene()});
  if (command.order().has_emotion()) act_->emotion = FromProto(command.order().emotion());
  for (const ThingPtr& object : intent.objects)
    act_->objects.push_back(OperandOf(*object, senses_.disposition()));
  if (intent.target != nullptr) act_->target = OperandOf(*intent.target, senses_.disposition());
}

void Inhabitant::Charge(size_t things, Time now) {
  ready_ = std::max(ready_, now - TimeToHandle(kThingsBurst)) + TimeToHandle(things);
}

void Inhabitant::ChargeInvolved(size_t things, Time now) {
  if (things > kFreeInvolved) Charge((things - kFreeInvolved) / kInvolvedPerThing, now);
}

void Inhabitant::Conclude(v1::Result result) {
  if (!player_) {
    unthought_.outcome = result.outcome();
    return;
  }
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
