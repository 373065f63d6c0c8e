#include "services/gateway/play/labels.h"

#include <map>
#include <string>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

template <typename Enum>
std::string_view LabelWithout(std::string_view prefix, Enum value) {
  static const std::map<int, std::string> labels = [prefix] {
    const auto& type = *google::protobuf::GetEnumDescriptor<Enum>();
    std::map<int, std::string> made;
    for (int i = 0; i < type.value_count(); ++i) {
      made[type.value(i)->number()] = Lowercase(type.value(i)->name().substr(prefix.size()));
    }
    return made;
  }();
  const auto found = labels.find(value);
  return found == labels.end() ? labels.at(0) : found->second;
}

}  // namespace

std::string_view LabelOf(v1::Outcome outcome) { return LabelWithout("OUTCOME_", outcome); }

std::string_view LabelOf(v1::CloseReason reason) { return LabelWithout("CLOSE_REASON_", reason); }

}  // namespace umwelt
