#include "services/rpc/secrets.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <sodium.h>

namespace umwelt {
namespace {

using SecretBits = std::array<unsigned char, 32>;

std::string HexOf(const SecretBits& bits) { return fmt::format("{:02x}", fmt::join(bits, "")); }

SecretBits DigestOf(std::string_view text) {
  SecretBits digest{};
  crypto_generichash(digest.data(), digest.size(),
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(), nullptr, 0);
  return digest;
}

absl::Status ShortOfMemory() {
  return absl::UnavailableError("the node is short of memory; try again later");
}

struct Argon2Hash {
  uint32_t kibibytes = 0;
  uint32_t passes = 0;
  std::string salt;
  std::string digest;
};

// Reads "$argon2id$v=19$m=65536,t=2,p=1$SALT$DIGEST".
std::optional<Argon2Hash> ParseArgon2Hash(const std::string& text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, absl::ByAnyChar("$,="));
  Argon2Hash hash;
  if (parts.size() == 12 && text.starts_with("$argon2id$v=19$m=") &&
      absl::SimpleAtoi(parts[5], &hash.kibibytes) && absl::SimpleAtoi(parts[7], &hash.passes) &&
      absl::Base64Unescape(parts[10], &hash.salt) && hash.salt.size() == crypto_pwhash_SALTBYTES &&
      absl::Base64Unescape(parts[11], &hash.digest) &&
      hash.digest.size() >= crypto_pwhash_BYTES_MIN) {
    return hash;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::string> HashPassword(std::string_view password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(),
                            crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return ShortOfMemory();
  }
  return std::string(hash.data());
}

// crypto_pwhash_str_verify is not used, because it reports a failed allocation as a mismatch.
absl::StatusOr<bool> PasswordMatches(const std::string& hash, std::string_view password) {
  if (hash.empty()) {
    if (!HashPassword(password).ok()) return ShortOfMemory();
    return false;
  }
  const std::optional<Argon2Hash> stored = ParseArgon2Hash(hash);
  if (!stored) return absl::DataLossError("its password hash is damaged; set a new password");
  std::vector<unsigned char> digest(stored->digest.size());
  if (crypto_pwhash(digest.data(), digest.size(), password.data(), password.size(),
                    reinterpret_cast<const unsigned char*>(stored->salt.data()), stored->passes,
                    size_t{stored->kibibytes} * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return ShortOfMemory();
  }
  return sodium_memcmp(digest.data(), stored->digest.data(), digest.size()) == 0;
}

std::string NewToken() {
  SecretBits bits{};
  randombytes_buf(bits.data(), bits.size());
  return HexOf(bits);
}

std::string HashToken(std::string_view token) { return HexOf(DigestOf(token)); }

bool SameSecret(std::string_view a, std::string_view b) {
  return sodium_memcmp(DigestOf(a).data(), DigestOf(b).data(), sizeof(SecretBits)) == 0;
}

}  // namespace umwelt
