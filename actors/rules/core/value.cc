#include "actors/rules/core/value.h"

#include <cmath>

#include <fmt/format.h>

namespace umwelt {
namespace {

// Up to this, a double holds every whole number.
constexpr int64_t kLargestExact = int64_t{1} << 53;

bool IsSmallWhole(double number) {
  return std::abs(number) <= static_cast<double>(kLargestExact) && number == std::trunc(number);
}

}  // namespace

Numeric::Numeric(double number)
    : exact_(IsSmallWhole(number) ? Exact(static_cast<int64_t>(number)) : Exact(number)) {}

double Numeric::AsDouble() const {
  return std::visit([](auto number) { return static_cast<double>(number); }, exact_);
}

std::partial_ordering Numeric::operator<=>(const Numeric& other) const {
  // A long double holds every int64_t.
  const auto widen = [](auto number) { return static_cast<long double>(number); };
  return std::visit(widen, exact_) <=> std::visit(widen, other.exact_);
}

Value ValueOf(const v1::Property& property) {
  if (property.has_text()) return property.text();
  if (property.has_integer()) return Numeric::Integer(property.integer());
  return property.literal() ? Numeric::Float(property.number()) : Numeric(property.number());
}

Value StoredValueOf(const v1::Property& property) {
  return property.has_text() && property.literal() ? LiteralText{property.text()}
                                                   : ValueOf(property);
}

// `integer` and `literal` are set only where `number` or `text` alone would be read wrongly.
v1::Property MakeProperty(const std::string& name, const Value& value) {
  v1::Property property;
  property.set_name(name);
  const auto* number = std::get_if<Numeric>(&value);
  if (number == nullptr) {
    property.set_text(TextOf(value));
    property.set_literal(std::holds_alternative<LiteralText>(value));
    return property;
  }
  property.set_number(number->AsDouble());
  if (const int64_t* integer = number->integer(); integer == nullptr) {
    property.set_literal(IsSmallWhole(property.number()));
  } else if (*integer > kLargestExact || *integer < -kLargestExact) {
    property.set_integer(*integer);
  }
  return property;
}

std::optional<double> NumberOf(const Value& value) {
  const auto* number = std::get_if<Numeric>(&value);
  return number != nullptr ? std::optional(number->AsDouble()) : std::nullopt;
}

std::string TextOf(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* literal = std::get_if<LiteralText>(&value)) return literal->text;
  const auto& number = std::get<Numeric>(value);
  return number.integer() != nullptr ? fmt::to_string(*number.integer())
                                     : fmt::to_string(number.AsDouble());
}

bool Identical(const Value& a, const Value& b) {
  const auto is_integer = [](const Value& value) {
    const auto* number = std::get_if<Numeric>(&value);
    return number != nullptr && number->integer() != nullptr;
  };
  return a == b && is_integer(a) == is_integer(b);
}

}  // namespace umwelt
