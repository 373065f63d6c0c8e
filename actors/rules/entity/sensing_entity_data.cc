// The part of SensingEntity that passes data between scripts and its controller.
#include <utility>

#include "actors/rules/core/data.h"
#include "actors/rules/entity/sensing_entity.h"

namespace umwelt {

void SensingEntity::Tell(const v1::Percept& percept, Time now) {
  if (percept.has_known()) {
    std::shared_ptr<const v1::Data>& known = brain_input_.known;
    // Each Place that it enters tells it again.
    if (known != nullptr && known->SerializeAsString() == percept.known().SerializeAsString())
      return;
    known = std::make_shared<const v1::Data>(percept.known());
  }
  WriteTold(percept, now);
}

void SensingEntity::Tell(const v1::CharacterState& character) {
  voice_->Update(character);
  if (percept_writer_) for_channels().listener = voice_->Listener();
}

void SensingEntity::WriteTold(v1::Percept percept, Time now) {
  constexpr size_t kMaxUnsentNotes = 128;
  if (!percept_writer_) {
    if (!percept.has_note()) return;
    if (unsent_notes_.size() == kMaxUnsentNotes) unsent_notes_.erase(unsent_notes_.begin());
    unsent_notes_.push_back(std::move(percept));
    return;
  }
  TranslateForPlayer(percept.has_note() ? *percept.mutable_note()->mutable_data()
                                        : *percept.mutable_known());
  percept_writer_->Write(std::move(percept), now);
}

void SensingEntity::TranslateForPlayer(v1::Data& data) const {
  ForEachValue(data, [&](v1::Data& value) {
    if (value.has_handle()) value.set_handle(Raw(handles_->ToPlayer(Handle{value.handle()})));
  });
}

std::shared_ptr<const v1::Data> SensingEntity::DataOf(const v1::Order& order,
                                                      std::optional<Answer>& refusal) const {
  if (!order.has_data() || refusal) return nullptr;
  if (const std::optional<std::string> fault = FaultOfOutsideData(order.data(), true)) {
    refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, "The data {}.", *fault);
    return nullptr;
  }
  const auto data = std::make_shared<v1::Data>(order.data());
  ForEachValue(*data, [&](v1::Data& value) {
    if (!value.has_handle()) return;
    value.set_handle(Raw(handles_->FromPlayer(Handle{value.handle()})));
    if (value.handle() == 0)
      refusal = Refuse(v1::OUTCOME_NOT_PERCEIVED, "You perceive no such thing.");
  });
  return refusal ? nullptr : data;
}

ForChannels& SensingEntity::for_channels() {
  if (frame_.channels == nullptr) frame_.channels = std::make_shared<ForChannels>();
  return *frame_.channels;
}

}  // namespace umwelt
