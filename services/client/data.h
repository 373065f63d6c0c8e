// Writing and reading a script's structured data.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "umwelt/v1/common.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// *order.mutable_data() = DataValue::Record({{"skill", "swords"}, {"teacher", thing}}).proto();
// DataValue(result.data())["skills"].items().at(0).proto().text()
class DataValue {
 public:
  using Key = std::variant<std::string, int64_t>;

  // Nil.
  DataValue() = default;
  // NOLINTBEGIN(google-explicit-constructor): they are for lists in braces
  DataValue(v1::Data data) : data_(std::move(data)) {}
  DataValue(bool flag) { data_.set_flag(flag); }
  DataValue(std::integral auto integer) { data_.set_integer(static_cast<int64_t>(integer)); }
  DataValue(double number) { data_.set_number(number); }
  DataValue(const char* text) { data_.set_text(text); }
  DataValue(std::string text) { data_.set_text(std::move(text)); }
  DataValue(const v1::Thing& thing) { data_.set_handle(thing.handle()); }
  // NOLINTEND(google-explicit-constructor)

  static DataValue List(const std::vector<DataValue>& items);
  // A field that is nil is left out.
  static DataValue Record(const std::vector<std::pair<Key, DataValue>>& fields);

  const v1::Data& proto() const { return data_; }
  bool nil() const { return data_.value_case() == v1::Data::VALUE_NOT_SET; }
  // Either kind of number, since a script's arithmetic may give either.
  double number() const;
  // Those of a list. Anything else has none.
  std::vector<DataValue> items() const;
  // A record's field, or nil.
  DataValue operator[](const Key& key) const;

 private:
  v1::Data data_;
};

}  // namespace umwelt
