// Passwords and tokens. libsodium must have been started.
#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

namespace umwelt {

// argon2id. Slow on purpose. Fails only if memory runs out.
absl::StatusOr<std::string> HashPassword(std::string_view password);

// An empty hash matches nothing, in the same time. UNAVAILABLE if memory runs out, and DATA_LOSS if
// HashPassword did not make `hash`.
absl::StatusOr<bool> PasswordMatches(const std::string& hash, std::string_view password);

// 256 random bits, in hexadecimal.
std::string NewToken();

// What is stored for a token. A token cannot be guessed, so a fast hash will do.
std::string HashToken(std::string_view token);

// Compares in constant time.
bool SameSecret(std::string_view a, std::string_view b);

}  // namespace umwelt
