#include "services/gateway/accounts/issuers.h"

#include <cjose/jws.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "actors/rules/language/text.h"
#include "services/gateway/accounts/key_set.h"

namespace umwelt {
namespace {

// Not "none", and none with a shared secret: anybody could sign with a public key as the secret.
constexpr auto kJwtAlgorithms = std::to_array<std::string_view>(
    {"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"});

absl::Status InvalidJwt(std::string_view why) {
  return absl::UnauthenticatedError(fmt::format("the JWT {}", why));
}

// A JWT as it came. Nothing in it can be believed until IsSignedBy says so.
class UnverifiedJwt {
 public:
  explicit UnverifiedJwt(const std::string& compact)
      : jws_(cjose_jws_import(compact.data(), compact.size(), nullptr), cjose_jws_release) {
    uint8_t* payload = nullptr;
    size_t size = 0;
    if (jws_ != nullptr && cjose_jws_get_plaintext(jws_.get(), &payload, &size, nullptr))
      claims_ = nlohmann::json::parse(payload, payload + size, nullptr, /*allow_exceptions=*/false);
  }

  bool well_formed() const { return claims_.is_object(); }

  // These give nothing for what is absent or of another type.
  std::string Header(const char* name) const {
    const char* value = cjose_header_get(cjose_jws_get_protected(jws_.get()), name, nullptr);
    return value != nullptr ? value : "";
  }
  std::string Text(const char* claim) const {
    const auto found = claims_.find(claim);
    return found != claims_.end() && found->is_string() ? found->get<std::string>() : "";
  }
  std::optional<double> Seconds(const char* claim) const {
    const auto found = claims_.find(claim);
    if (found == claims_.end() || !found->is_number()) return std::nullopt;
    return found->get<double>();
  }

  bool Has(const char* claim) const { return claims_.contains(claim); }

  bool HasHeader(const char* name) const {
    const std::unique_ptr<char, decltype(&std::free)> raw(
        cjose_header_get_raw(cjose_jws_get_protected(jws_.get()), name, nullptr), std::free);
    return raw != nullptr;
  }

  // Its `aud` is one text, or a list of them.
  bool IsFor(const std::string& audience) const {
    const auto found = claims_.find("aud");
    if (found == claims_.end() || found->is_object()) return false;
    return std::any_of(found->begin(), found->end(), [&](const nlohmann::json& each) {
      return each.is_string() && each.get_ref<const std::string&>() == audience;
    });
  }

  bool IsSignedBy(const IssuerKey& key) const {
    const std::string algorithm = Header(CJOSE_HDR_ALG);
    const std::string id = Header(CJOSE_HDR_KID);
    const bool elliptic = cjose_jwk_get_kty(key.key.get(), nullptr) == CJOSE_JWK_KTY_EC;
    return elliptic == algorithm.starts_with("ES") &&
           (key.algorithm.empty() || key.algorithm == algorithm) &&
           (key.id.empty() || id.empty() || key.id == id) &&
           cjose_jws_verify(jws_.get(), key.key.get(), nullptr);
  }

 private:
  std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> jws_;
  nlohmann::json claims_;
};

absl::Status CheckClaims(const UnverifiedJwt& jwt, const std::vector<std::string>& audiences,
                         Time now) {
  using Seconds = std::chrono::duration<double>;
  const double earliest = Seconds((now - kJwtClockLeeway).time_since_epoch()).count();
  const double latest = Seconds((now + kJwtClockLeeway).time_since_epoch()).count();
  const std::optional<double> expires = jwt.Seconds("exp");
  if (!expires) return InvalidJwt("has no `exp`");
  if (*expires <= earliest) return InvalidJwt("has expired");
  if (jwt.Has("nbf") && jwt.Seconds("nbf").value_or(latest + 1) > latest)
    return InvalidJwt("is not valid yet");
  if (std::ranges::none_of(audiences, [&](const std::string& each) { return jwt.IsFor(each); }))
    return InvalidJwt("is for another audience");
  const std::string subject = jwt.Text("sub");
  if (subject.empty() || subject.size() > kMaxJwtSubjectBytes || Sanitize(subject) != subject)
    return InvalidJwt(fmt::format("needs a `sub` of 1 to {} printable bytes", kMaxJwtSubjectBytes));
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckIssuers(const IdentityOptions& options) {
  std::set<std::string> seen;
  for (const IssuerOptions& each : options.issuers) {
    if (each.issuer.empty() || Sanitize(each.issuer) != each.issuer || each.audiences.empty())
      return absl::InvalidArgumentError("an issuer needs a printable `iss`, and an `aud`");
    if (!seen.insert(each.issuer).second) {
      return absl::InvalidArgumentError(
          fmt::format("the issuer {} is given twice; give it once, with each `aud`", each.issuer));
    }
    if (absl::Status status = KeySet::Check(each); !status.ok()) return status;
  }
  return absl::OkStatus();
}

Issuers::Issuers(const IdentityOptions& options) {
  for (const IssuerOptions& each : options.issuers)
    trusted_[each.issuer] = {each.audiences, std::make_shared<KeySet>(each, options.key_refresh)};
}

// The claims are checked first, so that a JWT that is no good anyway causes no fetch.
absl::StatusOr<Issuers::User> Issuers::Verify(const std::string& jwt, Time now) const {
  if (jwt.size() > kMaxJwtBytes)
    return InvalidJwt(fmt::format("has more than {} bytes", kMaxJwtBytes));
  const UnverifiedJwt token(jwt);
  if (!token.well_formed()) return InvalidJwt("is malformed, or has an unknown algorithm");
  if (std::ranges::count(kJwtAlgorithms, token.Header(CJOSE_HDR_ALG)) == 0)
    return InvalidJwt(
        fmt::format("must be signed with one of {}", fmt::join(kJwtAlgorithms, ", ")));
  if (token.HasHeader("crit")) return InvalidJwt("has a critical extension");
  const auto issuer = trusted_.find(token.Text("iss"));
  if (issuer == trusted_.end()) return InvalidJwt("is not from a trusted issuer");
  if (absl::Status status = CheckClaims(token, issuer->second.audiences, now); !status.ok())
    return status;
  const absl::StatusOr<bool> genuine =
      issuer->second.keys->Any([&](const IssuerKey& key) { return token.IsSignedBy(key); });
  if (!genuine.ok()) return genuine.status();
  if (!*genuine) return InvalidJwt("is not signed by any key of its issuer");
  return User{issuer->first, token.Text("sub")};
}

}  // namespace umwelt
