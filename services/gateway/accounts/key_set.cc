#include "services/gateway/accounts/key_set.h"

#include <curl/curl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "services/logging/log.h"

// The functions that read keys throw std::exception, with the cause.
namespace umwelt {
namespace {

constexpr size_t kMinRsaBits = 2048;

bool IsKeyUrl(const std::string& location) { return location.find("://") != std::string::npos; }

std::string UrlPart(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, 0) != CURLUE_OK) {
    throw std::runtime_error(fmt::format("\"{}\" is not a URL", url));
  }
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get();
}

bool IsLoopbackUrl(const std::string& url) {
  const std::string host = UrlPart(url, CURLUPART_HOST);
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]";
}

// Whoever could change the keys on their way could sign in as anybody.
void RequireSafeUrl(const std::string& url) {
  const std::string scheme = UrlPart(url, CURLUPART_SCHEME);
  if (scheme == "https" || (scheme == "http" && IsLoopbackUrl(url))) return;
  throw std::runtime_error(fmt::format("{} must be https, unless it is on loopback", url));
}

std::runtime_error TooLargeForKeys(const std::string& location) {
  return std::runtime_error(fmt::format("{} has more than {} kB", location, kMaxKeySetBytes >> 10));
}

// Follows no redirect.
std::string FetchDocument(const std::string& url, Millis timeout) {
  RequireSafeUrl(url);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  std::string body;
  const curl_write_callback append = [](char* data, size_t /*one*/, size_t size, void* out) {
    return static_cast<std::string*>(out)->append(data, size).size() <= kMaxKeySetBytes ? size : 0;
  };
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "umwelt");
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  if (IsLoopbackUrl(url)) curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  const CURLcode result = curl_easy_perform(curl.get());
  if (body.size() > kMaxKeySetBytes) throw TooLargeForKeys(url);
  if (result != CURLE_OK)
    throw std::runtime_error(fmt::format("cannot fetch {}: {}", url, curl_easy_strerror(result)));
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) throw std::runtime_error(fmt::format("{} answered with {}", url, status));
  return body;
}

std::string ReadKeyFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxKeySetBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxKeySetBytes) throw TooLargeForKeys(path);
  if (!file.eof())
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return text;
}

std::string DiscoverKeyUrl(const std::string& issuer, Millis timeout) {
  const std::string url =
      std::string(absl::StripSuffix(issuer, "/")) + "/.well-known/openid-configuration";
  const nlohmann::json document = nlohmann::json::parse(FetchDocument(url, timeout));
  if (document.at("issuer").get<std::string>() != issuer)
    throw std::runtime_error(url + " is another issuer's");
  std::string keys = document.at("jwks_uri").get<std::string>();
  if (IsLoopbackUrl(keys) && !IsLoopbackUrl(issuer))
    throw std::runtime_error(url + " has its keys on this node's loopback");
  return keys;
}

// A set may also have keys for other uses, which are passed over. So is a shared secret, since the
// set is public.
std::vector<IssuerKey> ParseKeySet(const std::string& text) {
  std::vector<IssuerKey> keys;
  const nlohmann::json set = nlohmann::json::parse(text);
  for (const nlohmann::json& jwk : set.at("keys")) {
    const std::string type = jwk.value("kty", "");
    if (jwk.value("use", "sig") != "sig" || (type != "RSA" && type != "EC")) continue;
    nlohmann::json public_part;
    for (const char* name : {"kty", "n", "e", "crv", "x", "y"}) {
      if (jwk.contains(name)) public_part[name] = jwk[name].get<std::string>();
    }
    const std::string encoded = public_part.dump();
    cjose_jwk_t* imported = cjose_jwk_import(encoded.data(), encoded.size(), nullptr);
    if (imported == nullptr) continue;
    const std::shared_ptr<cjose_jwk_t> key(imported, cjose_jwk_release);
    if (type == "RSA" && cjose_jwk_get_keysize(imported, nullptr) < kMinRsaBits) continue;
    if (keys.size() == kMaxIssuerKeys)
      throw std::runtime_error(fmt::format("the set has more than {} keys", kMaxIssuerKeys));
    keys.push_back({key, jwk.value("kid", ""), jwk.value("alg", "")});
  }
  return keys;
}

std::vector<IssuerKey> ReadKeys(const IssuerOptions& issuer, Millis timeout) {
  const std::string location =
      issuer.keys.empty() ? DiscoverKeyUrl(issuer.issuer, timeout) : issuer.keys;
  return ParseKeySet(IsKeyUrl(location) ? FetchDocument(location, timeout) : ReadKeyFile(location));
}

}  // namespace

absl::Status KeySet::Check(const IssuerOptions& issuer) {
  try {
    if (issuer.keys.empty() || IsKeyUrl(issuer.keys)) {
      RequireSafeUrl(issuer.keys.empty() ? issuer.issuer : issuer.keys);
    } else if (ParseKeySet(ReadKeyFile(issuer.keys)).empty()) {
      throw std::runtime_error(
          fmt::format("{} has no EC key, or RSA key of {} bits or more", issuer.keys, kMinRsaBits));
    }
    return absl::OkStatus();
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(
        fmt::format("the keys of the issuer {} cannot be used: {}", issuer.issuer, error.what()));
  }
}

absl::StatusOr<bool> KeySet::Any(const std::function<bool(const IssuerKey&)>& test) {
  const std::shared_ptr<const Snapshot> known = Current();
  const bool passed = known != nullptr && std::ranges::any_of(known->keys, test);
  if (passed && SteadyClock::now() - known->read_at < refresh_.max_age) return true;

  // Whoever has a key that will do need not wait for another thread's fetch.
  std::unique_lock refreshing(refreshing_, std::try_to_lock);
  if (!refreshing && passed) return true;
  if (!refreshing) refreshing.lock();
  RefreshIfAllowed();
  refreshing.unlock();

  const std::shared_ptr<const Snapshot> fresh = Current();
  if (fresh == nullptr)
    return absl::UnavailableError("the issuer's keys cannot be read; try again later");
  return fresh == known ? passed : std::ranges::any_of(fresh->keys, test);
}

std::shared_ptr<const KeySet::Snapshot> KeySet::Current() const {
  const std::lock_guard lock(mutex_);
  const bool usable =
      snapshot_ != nullptr && SteadyClock::now() - snapshot_->read_at < refresh_.max_stale_age;
  return usable ? snapshot_ : nullptr;
}

void KeySet::RefreshIfAllowed() {
  if (SteadyClock::now() < next_refresh_) return;
  try {
    auto fresh = std::make_shared<Snapshot>();
    fresh->keys = ReadKeys(issuer_, refresh_.fetch_timeout);
    fresh->read_at = SteadyClock::now();
    if (fresh->keys.empty()) log::Warning("issuer has no usable key", {{"issuer", issuer_.issuer}});
    const std::lock_guard lock(mutex_);
    snapshot_ = std::move(fresh);
  } catch (const std::exception& error) {
    log::Warning("issuer's keys not read", {{"issuer", issuer_.issuer}, {"cause", error.what()}});
  }
  next_refresh_ = SteadyClock::now() + refresh_.min_interval;
}

}  // namespace umwelt
