#include "actors/rules/core/data.h"

#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace umwelt {
namespace {

constexpr size_t kMaxOutsideTextBytes = 4096;

std::optional<std::string> FaultWithin(const v1::Data& data, bool may_have_handles, int depth) {
  if (depth > kMaxDataDepth) return fmt::format("is nested more than {} deep", kMaxDataDepth);
  if (data.has_entity() || data.has_address()) return "has an entity or an address";
  if (data.has_handle() && !may_have_handles) return "has a handle";
  if (!std::isfinite(data.number())) return "has a number that is not finite";
  if (data.text().size() > kMaxOutsideTextBytes)
    return fmt::format("has a text of over {} bytes", kMaxOutsideTextBytes);
  for (const v1::Data& item : data.list().items()) {
    if (auto fault = FaultWithin(item, may_have_handles, depth + 1)) return fault;
  }
  std::set<std::pair<std::string, std::optional<int64_t>>> keys;
  for (const v1::Data::Record::Field& field : data.record().fields()) {
    if (!field.has_name() && !field.has_index()) return "has a field with no name";
    if (!keys.emplace(field.name(), field.has_index() ? std::optional(field.index()) : std::nullopt)
             .second) {
      return "has two fields of one name";
    }
    if (auto fault = FaultWithin(field.value(), may_have_handles, depth + 1)) return fault;
  }
  return std::nullopt;
}

}  // namespace

void ForEachValue(v1::Data& data, const std::function<void(v1::Data&)>& visit) {
  visit(data);
  if (data.has_list()) {
    for (v1::Data& item : *data.mutable_list()->mutable_items()) ForEachValue(item, visit);
  } else if (data.has_record()) {
    for (auto& field : *data.mutable_record()->mutable_fields())
      ForEachValue(*field.mutable_value(), visit);
  }
}

std::optional<std::string> FaultOfOutsideData(const v1::Data& data, bool may_have_handles) {
  if (data.ByteSizeLong() > kMaxDataBytes) return fmt::format("has over {} bytes", kMaxDataBytes);
  return FaultWithin(data, may_have_handles, 1);
}

void HideHandles(v1::Data& data) {
  ForEachValue(data, [](v1::Data& value) {
    if (value.has_handle()) value.set_handle(0);
  });
}

}  // namespace umwelt
