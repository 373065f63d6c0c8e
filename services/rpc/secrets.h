// Passwords and tokens. libsodium must have been started.
#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

namespace umwelt {

// argon2id. It is slow on purpose, and fails only for want of memory.
absl::StatusOr<std::string> HashPassword(std::string_view password);

// Nothing matches an empty hash, and it takes as long to say so. UNAVAILABLE for want of memory,
// and DATA_LOSS if `hash` is not one that HashPassword made.
absl::StatusOr<bool> PasswordMatches(const std::string& hash, std::string_view password);

// 256 random bits, in hexadecimal.
std::string NewToken();

// What is stored for a token. A token cannot be guessed, so a fast hash will do.
std::string HashToken(std::string_view token);

// The time it takes tells nothing about how much of them is alike.
bool SameSecret(std::string_view a, std::string_view b);

}  // namespace umwelt
