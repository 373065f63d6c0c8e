// Parameters and results of PostgreSQL statements, in its binary format.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "services/store/core/sql_error.h"

struct pg_result;

namespace umwelt::pg {

// The ids of a type and of arrays of it, from the catalog pg_type.
struct Type {
  unsigned id = 0;
  unsigned array_id = 0;
};

struct Parameter {
  Type type;
  std::string bytes;
};

// Every integer and enum is a bigint, and a vector is an array.
Parameter Encode(int64_t number);
Parameter Encode(bool value);
Parameter Encode(double number);
Parameter Encode(std::string_view text);
inline Parameter Encode(const char* text) { return Encode(std::string_view(text)); }
Parameter Encode(sql::Blob blob);
template <typename Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
Parameter Encode(Number number) {
  return Encode(static_cast<int64_t>(number));
}

Parameter BeginArray(Type element, size_t size);
void AddToArray(Parameter& array, const Parameter& element);

template <typename Element>
Parameter Encode(const std::vector<Element>& elements) {
  Parameter array = BeginArray(Encode(Element()).type, elements.size());
  for (const Element& element : elements) AddToArray(array, Encode(element));
  return array;
}

// The result of one statement.
class Rows {
 public:
  explicit Rows(pg_result* result) : result_(result) {}

  // Moves to the next row, if there is one.
  bool Next();

  // For a boolean, or an integer of any width. Cast a `numeric`, such as a sum. NULL is 0.
  template <typename Number = int64_t>
  Number Get(int column) const {
    return static_cast<Number>(Integer(column));
  }
  // For a double precision. NULL is 0.
  double Real(int column) const;
  // Text or a bytea, valid as long as the rows are. NULL is empty.
  std::string_view Bytes(int column) const;
  bool IsNull(int column) const;

  // How many rows the statement changed.
  int changed() const;

 private:
  friend class Connection;
  struct Clear {
    void operator()(pg_result* result) const;
  };

  int64_t Integer(int column) const;
  uint64_t Bits(int column) const;
  [[noreturn]] void ThrowWrongType(int column) const;

  std::unique_ptr<pg_result, Clear> result_;
  int row_ = -1;
};

}  // namespace umwelt::pg
