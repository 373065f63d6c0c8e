#include "services/system/data_json.h"

#include <cstdint>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "actors/rules/core/data.h"

namespace umwelt {
namespace {

void ReadJson(const nlohmann::json& json, int depth, v1::Data& data) {
  if (depth > kMaxDataDepth) throw std::invalid_argument("it is nested too deep");
  if (json.is_boolean()) data.set_flag(json.get<bool>());
  if (json.is_string()) data.set_text(json.get<std::string>());
  if (json.is_number()) data.set_number(json.get<double>());
  if (json.is_number_integer() && (!json.is_number_unsigned() || json.get<uint64_t>() <= INT64_MAX))
    data.set_integer(json.get<int64_t>());
  if (!json.is_structured()) return;
  data.mutable_list();
  for (const auto& [name, value] : json.items()) {
    if (json.is_array()) {
      ReadJson(value, depth + 1, *data.mutable_list()->add_items());
    } else if (!value.is_null()) {
      v1::Data::Record::Field& field = *data.mutable_record()->add_fields();
      field.set_name(name);
      ReadJson(value, depth + 1, *field.mutable_value());
    }
  }
}

std::string TextOfAddress(const v1::Address& address) {
  if (!address.service().empty()) return address.service();
  return address.id() != 0 ? '#' + std::to_string(address.id()) : address.player();
}

nlohmann::ordered_json WriteJson(const v1::Data& data) {
  if (data.has_flag()) return data.flag();
  if (data.has_integer()) return data.integer();
  if (data.has_number()) return data.number();
  if (data.has_text()) return data.text();
  if (data.has_entity()) return '#' + std::to_string(data.entity());
  if (data.has_address()) return TextOfAddress(data.address());
  nlohmann::ordered_json json;
  if (data.has_list()) json = nlohmann::ordered_json::array();
  for (const v1::Data& item : data.list().items()) json.push_back(WriteJson(item));
  for (const v1::Data::Record::Field& field : data.record().fields()) {
    const std::string key = field.has_address() ? TextOfAddress(field.address())
                            : field.has_index() ? std::to_string(field.index())
                                                : field.name();
    json[key] = WriteJson(field.value());
  }
  return json;
}

}  // namespace

absl::StatusOr<v1::Data> DataFromJson(const std::string& json) {
  try {
    v1::Data data;
    ReadJson(nlohmann::json::parse(json), 1, data);
    return data;
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(std::string("the data cannot be read as JSON: ") +
                                      error.what());
  }
}

std::string JsonOfData(const v1::Data& data) { return WriteJson(data).dump(); }

}  // namespace umwelt
