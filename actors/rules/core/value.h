// The value of a property, an attribute or a memory.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

// An integer or a float, as in Lua.
class Numeric {
 public:
  // A whole number becomes an integer, or a script would print three coins as "3.0".
  Numeric(double number = 0);  // NOLINT(google-explicit-constructor)
  static Numeric Integer(int64_t integer) { return Numeric(Exact(integer)); }
  static Numeric Float(double number) { return Numeric(Exact(number)); }

  // Null for a float.
  const int64_t* integer() const { return std::get_if<int64_t>(&exact_); }
  // Rounds a large integer.
  double AsDouble() const;

  // As in Lua, 3 equals 3.0.
  std::partial_ordering operator<=>(const Numeric& other) const;
  bool operator==(const Numeric& other) const { return std::is_eq(*this <=> other); }

 private:
  using Exact = std::variant<int64_t, double>;
  explicit Numeric(Exact exact) : exact_(exact) {}

  Exact exact_;
};

// Booleans are stored as the texts "true" and "false", as in world files. This is one of those two
// words that a script has stored as a string, and must get back as a string.
struct LiteralText {
  std::string text;

  auto operator<=>(const LiteralText&) const = default;
};

using Value = std::variant<Numeric, std::string, LiteralText>;

// A number or a plain text, which is all that senses and conditions know.
Value ValueOf(const v1::Property& property);
// The exact inverse of MakeProperty.
Value StoredValueOf(const v1::Property& property);
v1::Property MakeProperty(const std::string& name, const Value& value);

// Returns nullopt for a text.
std::optional<double> NumberOf(const Value& value);
std::string TextOf(const Value& value);

// Equal, and of the same type even to a script, which can tell 3 from 3.0.
bool Identical(const Value& a, const Value& b);

}  // namespace umwelt
