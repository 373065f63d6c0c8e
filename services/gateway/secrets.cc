#include "services/gateway/secrets.h"

#include <array>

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

}  // namespace

absl::StatusOr<std::string> HashPassword(std::string_view password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(),
                            crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return absl::UnavailableError("the node is short of memory; try again later");
  }
  return std::string(hash.data());
}

bool PasswordMatches(const std::string& hash, std::string_view password) {
  if (hash.empty()) {
    HashPassword(password).IgnoreError();
    return false;
  }
  return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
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
