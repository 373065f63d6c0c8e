#include "actors/rules/entity/sensing_entity.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/core/prefetch.h"
#include "actors/rules/entity/command_cost.h"
#include "actors/rules/language/quoting.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/perception/event_series.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt {
namespace {

Operand OperandOf(const Thing& thing, const v1::Disposition& disposition) {
  Operand operand{.handle = thing.handle, .phrase = Definite(thing, "that"), .name = thing.name};
  if (!thing.name.empty() && HasLearntName(thing, disposition) &&
      (thing.kind == nullptr || thing.name != thing.kind->name()))
    operand.name = NameToPassOn(thing.name, thing.kind == nullptr || thing.creature());
  return operand;
}

void TranslateHandles(const HandleTable& handles, v1::Order& order) {
  const auto translate = [&](v1::Reference& reference) {
    reference.set_handle(Raw(handles.FromPlayer(Handle{reference.handle()})));
  };
  if (order.object().has_handle()) translate(*order.mutable_object());
  if (order.target().has_handle()) translate(*order.mutable_target());
}

// Whether a command might mean something else, given things that the scene has no room for.
bool MayMeanMore(const CommandIntent& intent) {
  if (!intent.refusal) {
    const bool looks_in = intent.verb->place_rule == nullptr && intent.objects.size() == 1 &&
                          intent.objects.front()->SeemsContainer();
    return looks_in || (intent.plural && intent.verb->object != Scope::kCarried);
  }
  return intent.refusal->outcome == v1::OUTCOME_NOT_PERCEIVED ||
         intent.refusal->outcome == v1::OUTCOME_NOT_ENOUGH;
}

Millis TimeToHandle(size_t things) {
  return Millis(
      static_cast<Millis::rep>(things * std::milli::den / SensingEntity::kThingsPerSecond));
}

template <typename T>
void AppendLatest(const std::vector<T>& fresh, std::vector<T>& kept) {
  kept.insert(kept.end(), fresh.begin(), fresh.end());
  if (kept.size() > SensingEntity::kMaxEventsForBrain)
    kept.erase(kept.begin(), kept.end() - SensingEntity::kMaxEventsForBrain);
}

}  // namespace

SensingEntity::SensingEntity(const World& world, const v1::Kind& kind, const v1::EntityState& state,
                             const v1::Disposition& disposition, uint64_t seed)
    : world_(world),
      player_(state.has_character()),
      thinks_(kind.has_brain() && !player_),
      senses_(world, kind, seed, disposition, player_),
      handles_(player_ ? std::make_unique<HandleTable>() : nullptr),
      log_(LogOf(state)) {
  senses_.SetUnits(state.character().units());
  senses_.SetTraits(state.traits());
  if (player_ && !world.channels().empty()) voice_ = std::make_unique<ChannelVoice>(world, state);
}

void SensingEntity::Receive(const StimulusBatch& batch, Time now) {
  Prefetch(handles_.get(), sizeof(HandleTable));
  Prefetch(percept_writer_.get(), sizeof(PerceptWriter));
  if (batch.self != handle() || batch.snapshot->place != senses_.snapshot()->place) {
    exit_to_take_ = nullptr;
    step_over_ = false;
  }
  if (batch.steered != nullptr) Echo(*batch.steered);
  try {
    next_batch_ = batch.next;
    HandleChanges(senses_.Receive(batch, now), now);
    Refresh(now);
  } catch (const std::exception& error) {
    Recover(error, now);
  }
  if (batch.think) {
    brain_input_.opportunities = batch.opportunities;
    brain_input_.driven =
        percept_writer_ && now - last_input_ < Millis(world_.mind_settings().takeover_ms());
  }
  brain_input_.nutrition.Add(batch.nutrition);
  if (batch.exit_to_take != nullptr) exit_to_take_ = batch.exit_to_take;
  step_over_ |= batch.step_over;
  if (batch.result) OnResult(*batch.result, now);
  if (batch.result || prompt_waits()) Advance(now);
}

// An echo tells of no hard change, so it need not wait for a command's commit as percepts do.
void SensingEntity::Echo(const v1::Percept& steered) {
  if (!percept_writer_) return;
  if (!busy()) ReleasePercepts();
  frame_.percepts.push_back(std::make_shared<const std::string>(SerializePercept(steered)));
}

void SensingEntity::OnResult(v1::Result result, Time now) {
  const std::unique_ptr<const CommandIntent> intent = std::move(in_flight_);
  if (intent && result.outcome() == v1::OUTCOME_OK) ChargeInvolved(involved_, now);
  if (intent && intent->verb->entity_rule != nullptr && result.outcome() == v1::OUTCOME_OK) {
    const Answer answer = RunEntityRule(*intent, now);
    result.set_outcome(answer.outcome);
    if (!answer.message.empty()) result.set_message(answer.message);
  }
  if (handles_ && result.has_data()) TranslateForPlayer(*result.mutable_data());
  if (!std::exchange(prompted_, false)) return Finish(std::move(result));
  // No client waits for this result, so what it has to say is a percept.
  if (percept_writer_ && !result.message().empty())
    percept_writer_->WriteDescription({.text = result.message(), .prose = result.message()}, now);
  ReleasePercepts();
}

void SensingEntity::HandleChanges(const SceneChanges& changes, Time now) {
  percepts_ += (changes.entered ? 1 : 0) + changes.appeared.size() + changes.changed.size() +
               changes.moved.size() + changes.vanished.size() + changes.events.size() +
               changes.noticed.size();
  if (changes.entered) ChargeInvolved(senses_.scene()->things.size(), now);
  if (handles_) {
    if (changes.entered) handles_->Enter(*senses_.scene());
    for (const ThingPtr& thing : changes.appeared) handles_->Add(*thing);
    if (percept_writer_) {
      percept_writer_->WriteChanges(changes, now);
      percept_writer_->WriteMotions(now, next_batch_);
    }
    for (const ThingPtr& thing : changes.vanished) handles_->Remove(*thing);
    pronouns_.OnVanished(changes.vanished);
    if (senses_.disposition().following() != 0 && !changes.entered) KeepUp(changes.events);
  }
  if (!thinks_) return;
  for (const EventPtr& event : changes.events) {
    // A brain gets a separate event for each object, so that each gift counts.
    AppendLatest(
        event->objects.empty() ? std::vector{event} : SplitByObject(*event, kMaxEventsForBrain),
        brain_input_.events);
  }
  AppendLatest(changes.noticed, brain_input_.noticed);
}

void SensingEntity::KeepUp(const std::vector<EventPtr>& events) {
  for (const EventPtr& event : events) {
    if (event->verb == "leave" && !event->through && percept_writer_ &&
        Raw(event->subject->identity) == senses_.disposition().following()) {
      exit_to_take_ = FindExit(*senses_.surroundings().place, event->direction);
    }
  }
}

// One reading may call for another, as when closing the eyes ends a focus.
void SensingEntity::Refresh(Time now) {
  while (senses_.stale()) HandleChanges(senses_.Refresh(now), now);
}

Answer SensingEntity::RunEntityRule(const CommandIntent& intent, Time now) {
  if (const ChannelVerb* verb = intent.verb->channel) {
    return voice_ ? voice_->Use(*verb, intent.words, now, for_channels())
                  : Refuse(v1::OUTCOME_IMPOSSIBLE, "Only a player is on channels.");
  }
  v1::Disposition before = senses_.disposition();
  try {
    Answer answer = intent.verb->entity_rule(intent, {world_, senses_, percept_writer_.get(), now});
    Refresh(now);
    return answer;
  } catch (const std::exception& error) {
    senses_.Restore(std::move(before));
    Recover(error, now);
    // The Place's part of the command is already committed.
    return intent.verb->place_rule != nullptr ? Answer() : InternalError();
  }
}

// The senses may be half updated, so they are rebuilt. If that throws too, the exception
// propagates.
void SensingEntity::Recover(const std::exception& error, Time now) {
  faults_.emplace_back(error.what());
  HandleChanges(senses_.Reenter(now), now);
}

void SensingEntity::Submit(v1::Command command, Time now) {
  NoteInput(now);
  waiting_.push_back(std::move(command));
  Advance(now);
}

void SensingEntity::Acknowledge(uint64_t command_id) { umwelt::Acknowledge(log_, command_id); }

void SensingEntity::Recall(const v1::CommandLog& answered) {
  for (const v1::Result& result : answered.unacknowledged()) {
    if (result.command_id() > log_.last_id()) RecordResult(log_, result);
  }
  log_.set_last_id(std::max(log_.last_id(), answered.last_id()));
}

void SensingEntity::Decide(v1::Order order, BrainIntent brain_intent, Time now) {
  if (busy()) return;
  v1::Command command;
  *command.mutable_order() = std::move(order);
  Begin(command, now);
  if (command_) command_->brain_intent = std::move(brain_intent);
}

Frame SensingEntity::TakeFrame(bool everything) {
  if (everything || !busy() || (percept_writer_ && percept_writer_->size() >= kMaxHeldPercepts)) {
    ReleasePercepts();
  }
  return std::exchange(frame_, {});
}

BrainInput SensingEntity::TakeBrainInput() {
  brain_input_.scene = senses_.scene();
  return std::exchange(brain_input_, {.known = brain_input_.known});
}

void SensingEntity::Advance(Time now) {
  if (!busy() && percept_writer_) percept_writer_->Advance(now);
  if (!busy() && prompt_waits() && now >= ready_) BeginPrompted();
  while (!busy() && !waiting_.empty() && now >= ready_) {
    const v1::Command command = std::move(waiting_.front());
    waiting_.erase(waiting_.begin());
    if (command.id() <= log_.last_id()) {
      frame_.results.push_back(ReplayResult(log_, command.id()));
    } else {
      Begin(command, now);
    }
  }
}

std::optional<Time> SensingEntity::NextDue() const {
  if (busy()) return std::nullopt;
  const std::optional<Time> writing = percept_writer_ ? percept_writer_->NextDue() : std::nullopt;
  if (waiting_.empty() && !prompt_waits()) return writing;
  return std::min(ready_, writing.value_or(ready_));
}

CommandIntent SensingEntity::Interpret(v1::Command command, std::shared_ptr<const Scene>& scene,
                                       Time now) {
  const bool from_client = IsFromClient(command.id());
  if (from_client && command.has_order()) TranslateHandles(*handles_, *command.mutable_order());
  const auto interpret = [&] {
    return InterpretCommand(world_, command, *scene, senses_.disposition(), pronouns_.In(*scene),
                            !player_);
  };
  try {
    scene = senses_.scene();
    CommandIntent intent = interpret();
    if (!from_client) return intent;
    // Attention is finite, but whatever can be perceived can be named, and a heap taken whole.
    if (auto whole = MayMeanMore(intent) ? senses_.WholeScene() : nullptr) {
      scene = std::move(whole);
      if (intent.refusal) ChargeInvolved(scene->things.size(), now);
      intent = interpret();
    }
    pronouns_.OnCommand(intent);
    const ThingPtr& named = intent.objects.size() == 1 ? intent.objects.front() : intent.target;
    if (named != nullptr && !intent.refusal) senses_.Attend(*named);
    Refresh(now);
    return intent;
  } catch (const std::exception& error) {
    faults_.emplace_back(error.what());
    return {.refusal = InternalError()};
  }
}

void SensingEntity::Begin(const v1::Command& command, Time now) {
  std::shared_ptr<const Scene> scene;
  CommandIntent intent = Interpret(command, scene, now);
  std::shared_ptr<const v1::Data> data =
      IsFromClient(command.id()) ? DataOf(command.order(), intent.refusal) : nullptr;
  if (intent.objects.size() > 1) Charge(intent.objects.size(), now);
  const bool may_cost =
      player_ && !intent.refusal && senses_.snapshot()->sources.size() > kFreeInvolved;
  involved_ = may_cost ? ThingsInvolved(intent, *scene, *senses_.snapshot()) : 0;

  if (intent.refusal || intent.verb->place_rule == nullptr) {
    ChargeInvolved(involved_, now);
    const Answer answer = intent.refusal ? *intent.refusal : RunEntityRule(intent, now);
    v1::Result result;
    result.set_command_id(command.id());
    result.set_outcome(answer.outcome);
    result.set_message(answer.message);
    result.set_code(answer.code);
    if (intent.verb != nullptr) result.set_verb(std::string(intent.verb->name));
    Finish(std::move(result));
    return;
  }

  if (intent.verb->name == "go" || intent.verb->name == "stop") senses_.Follow(EntityId::kNone);
  if (intent.objects.size() == 1 && scene->Find(intent.objects[0]->handle) == nullptr)
    senses_.NameHiddenDoor(*intent.objects[0]);
  ReleasePercepts();
  in_flight_ = std::make_unique<const CommandIntent>(intent);
  command_ = std::make_unique<ResolvedCommand>(ResolvedCommand{.actor = handle(),
                                                               .command_id = command.id(),
                                                               .verb = intent.verb,
                                                               .words = intent.words,
                                                               .position = intent.position,
                                                               .portions = intent.portions,
                                                               .data = std::move(data),
                                                               .log = log_,
                                                               .flush_now = !waiting_.empty(),
                                                               .scene = std::move(scene)});
  if (command.order().has_emotion()) command_->emotion = FromProto(command.order().emotion());
  for (const ThingPtr& object : intent.objects)
    command_->objects.push_back(OperandOf(*object, senses_.disposition()));
  if (intent.target != nullptr) command_->target = OperandOf(*intent.target, senses_.disposition());
}

void SensingEntity::BeginPrompted() {
  const v1::Exit* exit = std::exchange(exit_to_take_, nullptr);
  step_over_ = false;
  const CommandIntent intent{.verb = exit != nullptr ? world_.FindVerb("go") : &kStepOver,
                             .words = exit != nullptr ? exit->direction() : ""};
  const bool may_cost =
      exit != nullptr && player_ && senses_.snapshot()->sources.size() > kFreeInvolved;
  involved_ = may_cost ? ThingsInvolved(intent, *senses_.scene(), *senses_.snapshot()) : 0;
  ReleasePercepts();
  in_flight_ = std::make_unique<const CommandIntent>(intent);
  prompted_ = true;
  command_ = std::make_unique<ResolvedCommand>(ResolvedCommand{.actor = handle(),
                                                               .prompted = true,
                                                               .verb = intent.verb,
                                                               .words = intent.words,
                                                               .log = log_,
                                                               .flush_now = true,
                                                               .scene = senses_.scene()});
}

void SensingEntity::Charge(size_t things, Time now) {
  ready_ = std::max(ready_, now - TimeToHandle(kThingsBurst)) + TimeToHandle(things);
}

void SensingEntity::ChargeInvolved(size_t things, Time now) {
  if (things > kFreeInvolved) Charge((things - kFreeInvolved) / kInvolvedPerThing, now);
}

void SensingEntity::Finish(v1::Result result) {
  if (!IsFromClient(result.command_id())) {
    brain_input_.outcome = result.outcome();
    return;
  }
  dropped_results_ += RecordResult(log_, result) ? 1 : 0;
  ReleasePercepts();
  if (percept_writer_) frame_.results.push_back(std::move(result));
}

void SensingEntity::ReleasePercepts() {
  if (!percept_writer_) return;
  std::vector<EncodedPercept> percepts = percept_writer_->Take();
  if (frame_.percepts.empty()) {
    frame_.percepts = std::move(percepts);
  } else {
    frame_.percepts.insert(frame_.percepts.end(), percepts.begin(), percepts.end());
  }
}

}  // namespace umwelt
