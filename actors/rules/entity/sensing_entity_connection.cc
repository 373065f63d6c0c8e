// The part of SensingEntity by which a client comes and goes.
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "actors/rules/entity/sensing_entity.h"

namespace umwelt {
namespace {

// After this, a handle that went on would tell that a thing is the one that was there before.
constexpr Millis kContinuationLasts = std::chrono::seconds(3);

}  // namespace

void SensingEntity::StartWriting(PerceptOptions options, Time now) {
  NoteInput(now);
  if (!handles_) {
    senses_.LocateExits();
    Refresh(now);
    handles_ = std::make_unique<HandleTable>();
    handles_->Enter(*senses_.scene());
  }
  percept_writer_ = std::make_unique<PerceptWriter>(world_, senses_, *handles_, options);
}

void SensingEntity::WriteUnsent(Time now) {
  if (brain_input_.known != nullptr) {
    v1::Percept percept;
    *percept.mutable_known() = *brain_input_.known;
    WriteTold(std::move(percept), now);
  }
  for (v1::Percept& note : std::exchange(unsent_notes_, {})) WriteTold(std::move(note), now);
  if (voice_) for_channels().listener = voice_->Listener();
}

void SensingEntity::Connect(PerceptOptions options, bool resuming, Time now) {
  StartWriting(options, now);
  percept_writer_->WriteView(now, Length::kShort, true);
  if (resuming) percept_writer_->WriteMemories(senses_.memory().Held(nullptr, now));
  WriteUnsent(now);
}

bool SensingEntity::Continue(PerceptOptions options, const v1::Continuation& continuation,
                             Time now) {
  const v1::Place& place = *senses_.snapshot()->place;
  const bool where_expected = continuation.handle() != 0
                                  ? Handle{continuation.handle()} == handle()
                                  : EntityId{continuation.place()} == PlaceId(place.key());
  if (!where_expected || !place.has_plot() ||
      world_.LandscapeOf(place).fingerprint() != continuation.landscape() ||
      std::chrono::abs(now - TimeOf(continuation.time_ms())) > kContinuationLasts) {
    return false;
  }
  StartWriting(options, now);
  const auto meanwhile = senses_.memory().Events();
  const std::map<Handle, Handle> given = senses_.Resume(continuation);
  handles_->Resume(*senses_.scene(), given, continuation.last_made());
  PronounTargets named{.it = senses_.HandleOf(EntityId{continuation.it()})};
  for (const uint64_t id : continuation.them())
    named.them.push_back(senses_.HandleOf(EntityId{id}));
  pronouns_.Resume(std::move(named));

  percept_writer_->WriteSince(continuation, now);
  SceneChanges missed;
  for (const auto& [sense, event] : meanwhile) {
    const auto& had = continuation.memories();
    if (std::ranges::count(had, event->stimulus, &v1::Continuation::Memory::stimulus) == 0)
      missed.events.push_back(event);
  }
  percept_writer_->WriteChanges(missed, now);
  Refresh(now);
  WriteUnsent(now);
  return true;
}

std::shared_ptr<const v1::Continuation> SensingEntity::SaveForNextActor(bool stepped,
                                                                        Time now) const {
  if (!percept_writer_ || !senses_.snapshot()->place->has_plot()) return nullptr;
  const v1::Place& place = *senses_.snapshot()->place;
  const auto continuation = std::make_shared<v1::Continuation>();
  continuation->set_landscape(world_.LandscapeOf(place).fingerprint());
  continuation->set_time_ms(MillisOf(now));
  continuation->set_place(Raw(PlaceId(place.key())));
  if (stepped) continuation->set_handle(Raw(handle()));
  senses_.Save(*continuation, [this](Handle each) { return handles_->ToPlayer(each); });
  continuation->set_last_made(handles_->last_made());
  const PronounTargets named = pronouns_.In(*senses_.scene());
  continuation->set_it(Raw(senses_.IdOf(named.it)));
  for (const Handle each : named.them) {
    if (senses_.Find(each) != nullptr) continuation->add_them(Raw(senses_.IdOf(each)));
  }
  percept_writer_->ground()->Save(*continuation);
  return continuation;
}

void SensingEntity::Disconnect() {
  percept_writer_.reset();
  waiting_.clear();
  frame_ = {};
}

}  // namespace umwelt
