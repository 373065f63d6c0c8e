#include "services/rpc/secrets.h"

#include <array>

#include <gtest/gtest.h>
#include <sodium.h>

namespace umwelt {
namespace {

TEST(SecretsTest, APasswordIsCheckedAtTheCostThatItWasHashedWith) {
  ASSERT_GE(sodium_init(), 0);
  // Many, so that their salts and digests have every letter of Base64.
  for (unsigned passes = 1; passes <= 40; ++passes) {
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    ASSERT_EQ(crypto_pwhash_str(hash.data(), "ses\0ame", 7, passes, size_t{passes} * 8192), 0);
    EXPECT_TRUE(PasswordMatches(hash.data(), {"ses\0ame", 7}).value()) << hash.data();
    EXPECT_FALSE(PasswordMatches(hash.data(), "ses").value()) << hash.data();
    EXPECT_FALSE(PasswordMatches(hash.data(), "").value()) << hash.data();
  }
}

}  // namespace
}  // namespace umwelt
