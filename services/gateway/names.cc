#include "services/gateway/names.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/gateway/options.h"

namespace umwelt {
namespace {

// Commands and percepts give these a meaning, so nobody could refer to a player called so.
constexpr auto kReservedNames = std::to_array<std::string_view>(
    {"a",      "all",      "an",      "at",        "from",   "here",  "in",     "into",
     "it",     "me",       "my",      "myself",    "on",     "self",  "the",    "to",
     "with",   "somebody", "someone", "something", "you",    "first", "second", "third",
     "fourth", "fifth",    "sixth",   "seventh",   "eighth", "ninth", "tenth"});

}  // namespace

bool IsWellFormedName(std::string_view name) {
  return name.size() >= kMinNameLength && name.size() <= kMaxNameLength &&
         absl::ascii_isalpha(name.front()) && std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_';
         });
}

absl::Status CheckNewName(std::string_view name) {
  if (!IsWellFormedName(name)) {
    return absl::InvalidArgumentError(
        fmt::format("a name has {} to {} letters (A to Z, without accents), digits, hyphens or "
                    "underscores, and starts with a letter",
                    kMinNameLength, kMaxNameLength));
  }
  if (std::ranges::count(kReservedNames, Lowercase(name)) > 0) {
    return absl::InvalidArgumentError(
        fmt::format("\"{}\" is a word that commands use; choose another name", name));
  }
  return absl::OkStatus();
}

}  // namespace umwelt
