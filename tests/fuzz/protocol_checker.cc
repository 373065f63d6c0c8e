#include "tests/fuzz/protocol_checker.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "tests/fuzz/target.h"

namespace umwelt::fuzz {
namespace {

using Field = google::protobuf::FieldDescriptor;

// `index` is of a repeated field's item.
bool IsValid(const google::protobuf::Message& message, const Field* field, int index) {
  const google::protobuf::Reflection& read = *message.GetReflection();
  const bool many = field->is_repeated();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      CheckFields(many ? read.GetRepeatedMessage(message, field, index)
                       : read.GetMessage(message, field));
      return true;
    case Field::CPPTYPE_STRING: {
      std::string text =
          many ? read.GetRepeatedString(message, field, index) : read.GetString(message, field);
      return !RemoveControls(text);
    }
    case Field::CPPTYPE_FLOAT:
      return std::isfinite(many ? read.GetRepeatedFloat(message, field, index)
                                : read.GetFloat(message, field));
    case Field::CPPTYPE_DOUBLE:
      return std::isfinite(many ? read.GetRepeatedDouble(message, field, index)
                                : read.GetDouble(message, field));
    case Field::CPPTYPE_ENUM:
      return field->enum_type()->FindValueByNumber(
                 many ? read.GetRepeatedEnumValue(message, field, index)
                      : read.GetEnumValue(message, field)) != nullptr;
    default:
      return true;
  }
}

}  // namespace

void CheckFields(const google::protobuf::Message& message) {
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const Field* field : fields) {
    const int count = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (!IsValid(message, field, i))
        Fail("{} is unsound in: {}", field->full_name(), message.ShortDebugString());
    }
  }
}

void ProtocolChecker::Sent(uint64_t command_id) {
  awaited_.push_back(command_id);
  next_id_ = std::max(next_id_, command_id + 1);
}

void ProtocolChecker::Acknowledged(uint64_t command_id) {
  acknowledged_ = std::max(acknowledged_, std::min(command_id, next_id_ - 1));
}

v1::PlayResponse ProtocolChecker::Receive(const std::string& bytes) {
  v1::PlayResponse frame;
  if (!frame.ParseFromString(bytes)) Fail("a frame does not parse");
  CheckFields(frame);
  if (frame.has_welcome() && frame.welcome().next_command_id() != results_.size() + 1) {
    Fail("after {} commands, the welcome is: {}", results_.size(), frame.ShortDebugString());
  }
  for (const v1::Percept& percept : frame.percepts()) Perceive(percept);
  for (const v1::Result& result : frame.results()) {
    frame.has_welcome() ? CheckRepeat(result) : Match(result);
  }
  return frame;
}

bool ProtocolChecker::Had(v1::Outcome outcome) const {
  return std::ranges::any_of(results_,
                             [&](const auto& entry) { return entry.second.outcome() == outcome; });
}

void ProtocolChecker::Perceive(const v1::Percept& percept) {
  if (percept.view().first()) scene_.clear();
  for (const v1::Thing& thing : percept.view().things()) Add(thing);
  const bool fits = percept.has_appeared()   ? !scene_.contains(percept.appeared().handle())
                    : percept.has_changed()  ? scene_.contains(percept.changed().handle())
                    : percept.has_vanished() ? scene_.erase(percept.vanished()) == 1
                                             : true;
  if (!fits) Fail("a percept does not fit the scene: {}", percept.ShortDebugString());
  if (percept.has_appeared()) Add(percept.appeared());
}

void ProtocolChecker::Add(const v1::Thing& thing) {
  scene_.insert(thing.handle());
  if (std::ranges::count(handles_, thing.handle()) == 0) handles_.push_back(thing.handle());
}

void ProtocolChecker::Match(const v1::Result& result) {
  if (awaited_.empty() || awaited_.front() != result.command_id())
    Fail("a result is out of turn: {}", result.ShortDebugString());
  awaited_.pop_front();
  const bool explained = result.outcome() == v1::OUTCOME_OK || !result.message().empty();
  if (result.outcome() == v1::OUTCOME_UNSPECIFIED || !explained)
    Fail("a result tells nothing: {}", result.ShortDebugString());
  if (!results_.emplace(result.command_id(), result).second) CheckRepeat(result);
}

void ProtocolChecker::CheckRepeat(const v1::Result& result) const {
  const uint64_t id = result.command_id();
  const bool may_forget = id <= acknowledged_ || id + kMaxUnacknowledgedResults < next_id_;
  if (may_forget && result.outcome() == v1::OUTCOME_ALREADY_ANSWERED) return;
  if (!results_.contains(id) || results_.at(id).SerializeAsString() != result.SerializeAsString())
    Fail("a result is not what it was the first time: {}", result.ShortDebugString());
}

}  // namespace umwelt::fuzz
