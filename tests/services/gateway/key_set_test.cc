// When an issuer's keys are read again. tests/e2e/identity_test.py has JWTs, and keys from URLs.
#include "services/gateway/accounts/key_set.h"

#include <filesystem>

#include <fmt/format.h>

#include "loadtest/harness/process.h"
#include "services/logging/log.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

class KeySetTest : public testing::Test {
 protected:
  static constexpr Millis kNever = std::chrono::hours(1);

  KeySetTest() {
    log::Configure(log::Level::kError, log::Format::kLogfmt);
    Publish("first");
  }

  // The point is the generator of P-256.
  void Publish(const std::string& id) {
    dir.Put("keys.json", fmt::format(R"({{"keys": [{{"kid": "{}", "kty": "EC", "crv": "P-256",
        "x": "axfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpY",
        "y": "T-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"}}]}})",
                                     id));
  }

  static absl::StatusOr<bool> Has(KeySet& keys, const std::string& id) {
    return keys.Any([&](const IssuerKey& key) { return key.id == id; });
  }

  TempDir dir;
  const IssuerOptions issuer{.issuer = "studio", .keys = dir / "keys.json"};
};

TEST_F(KeySetTest, AnUnknownKeyHasThemReadAndAKnownOneDoesNot) {
  KeySet keys(issuer, {.max_age = kNever, .min_interval = Millis(0)});
  EXPECT_TRUE(Has(keys, "first").value());
  Publish("second");
  EXPECT_TRUE(Has(keys, "first").value());
  EXPECT_TRUE(Has(keys, "second").value());
  EXPECT_FALSE(Has(keys, "first").value());
}

TEST_F(KeySetTest, TheyAreNotReadAgainTooSoon) {
  KeySet keys(issuer, {.max_age = Millis(0), .min_interval = kNever});
  EXPECT_TRUE(Has(keys, "first").value());
  Publish("second");
  EXPECT_FALSE(Has(keys, "second").value());
}

TEST_F(KeySetTest, AWithdrawnKeyStopsWorkingWhenTheyAreOld) {
  KeySet keys(issuer, {.max_age = Millis(0), .min_interval = Millis(0)});
  EXPECT_TRUE(Has(keys, "first").value());
  dir.Put("keys.json", R"({"keys": []})");
  EXPECT_FALSE(Has(keys, "first").value());
}

TEST_F(KeySetTest, TheLastKeysOutlastAnOutageButNotForEver) {
  KeySet patient(issuer, {.max_age = Millis(0), .min_interval = Millis(0)});
  KeySet strict(issuer,
                {.max_age = Millis(0), .min_interval = Millis(0), .max_stale_age = Millis(50)});
  EXPECT_TRUE(Has(patient, "first").value());
  EXPECT_TRUE(Eventually([&] { return Has(strict, "first").value_or(false); }));
  std::filesystem::remove(issuer.keys);
  EXPECT_TRUE(Eventually([&] { return absl::IsUnavailable(Has(strict, "first").status()); }));
  EXPECT_TRUE(Has(patient, "first").value());
}

}  // namespace
}  // namespace umwelt
