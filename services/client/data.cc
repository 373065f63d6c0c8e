#include "services/client/data.h"

namespace umwelt {

DataValue DataValue::List(const std::vector<DataValue>& items) {
  v1::Data data;
  v1::Data::List& list = *data.mutable_list();
  for (const DataValue& item : items) *list.add_items() = item.data_;
  return data;
}

DataValue DataValue::Record(const std::vector<std::pair<Key, DataValue>>& fields) {
  v1::Data data;
  v1::Data::Record& record = *data.mutable_record();
  for (const auto& [key, value] : fields) {
    if (value.nil()) continue;
    v1::Data::Record::Field& field = *record.add_fields();
    if (const auto* name = std::get_if<std::string>(&key)) {
      field.set_name(*name);
    } else {
      field.set_index(std::get<int64_t>(key));
    }
    *field.mutable_value() = value.data_;
  }
  return data;
}

double DataValue::number() const {
  return data_.has_integer() ? static_cast<double>(data_.integer()) : data_.number();
}

std::vector<DataValue> DataValue::items() const {
  return {data_.list().items().begin(), data_.list().items().end()};
}

DataValue DataValue::operator[](const Key& key) const {
  for (const v1::Data::Record::Field& field : data_.record().fields()) {
    if (key == (field.has_index() ? Key(field.index()) : Key(field.name()))) return field.value();
  }
  return {};
}

}  // namespace umwelt
