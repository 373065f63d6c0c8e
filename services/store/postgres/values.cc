#include "services/store/postgres/values.h"

#include <libpq-fe.h>

#include <bit>
#include <cstdlib>

#include <fmt/format.h>

namespace umwelt::pg {
namespace {

// These ids never change.
constexpr Type kBool{16, 1000};
constexpr Type kBytea{17, 1001};
constexpr Type kInt2{21, 1005};
constexpr Type kInt4{23, 1007};
constexpr Type kInt8{20, 1016};
constexpr Type kText{25, 1009};
constexpr Type kFloat8{701, 1022};

void AppendBigEndian(std::string& bytes, uint64_t bits, int width) {
  while (width-- > 0) bytes += static_cast<char>(bits >> (8 * width));
}

Parameter OfBits(Type type, uint64_t bits, int width) {
  Parameter parameter{.type = type};
  AppendBigEndian(parameter.bytes, bits, width);
  return parameter;
}

}  // namespace

Parameter Encode(int64_t number) { return OfBits(kInt8, number, 8); }
Parameter Encode(bool value) { return OfBits(kBool, value, 1); }
Parameter Encode(double number) { return OfBits(kFloat8, std::bit_cast<uint64_t>(number), 8); }
Parameter Encode(std::string_view text) { return {kText, std::string(text)}; }
Parameter Encode(sql::Blob blob) { return {kBytea, std::string(blob.bytes)}; }

Parameter BeginArray(Type element, size_t size) {
  Parameter array{.type = {.id = element.array_id}};
  // One dimension, no NULLs, the type, the size, and the first index.
  for (const size_t word : {size_t{1}, size_t{0}, size_t{element.id}, size, size_t{1}}) {
    AppendBigEndian(array.bytes, word, 4);
  }
  return array;
}

void AddToArray(Parameter& array, const Parameter& element) {
  AppendBigEndian(array.bytes, element.bytes.size(), 4);
  array.bytes += element.bytes;
}

bool Rows::Next() { return ++row_ < PQntuples(result_.get()); }
int Rows::changed() const { return std::atoi(PQcmdTuples(result_.get())); }
bool Rows::IsNull(int column) const { return PQgetisnull(result_.get(), row_, column) != 0; }

std::string_view Rows::Bytes(int column) const {
  return {PQgetvalue(result_.get(), row_, column),
          static_cast<size_t>(PQgetlength(result_.get(), row_, column))};
}

double Rows::Real(int column) const {
  if (PQftype(result_.get(), column) != kFloat8.id) ThrowWrongType(column);
  return std::bit_cast<double>(Bits(column));
}

int64_t Rows::Integer(int column) const {
  switch (PQftype(result_.get(), column)) {
    case kInt2.id:
      return static_cast<int16_t>(Bits(column));
    case kInt4.id:
      return static_cast<int32_t>(Bits(column));
    case kBool.id:
    case kInt8.id:
      return static_cast<int64_t>(Bits(column));
    default:
      ThrowWrongType(column);
  }
}

uint64_t Rows::Bits(int column) const {
  uint64_t bits = 0;
  for (const unsigned char byte : Bytes(column)) bits = (bits << 8) | byte;
  return bits;
}

void Rows::ThrowWrongType(int column) const {
  throw sql::Error(absl::InternalError(
      fmt::format("column {} has the unexpected type {}", column, PQftype(result_.get(), column))));
}

void Rows::Clear::operator()(pg_result* result) const { PQclear(result); }

}  // namespace umwelt::pg
