#include "services/store/postgres/primary_tracker.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>

#include "services/store/postgres/url.h"

namespace umwelt::pg {
namespace {

constexpr std::chrono::seconds kSilenceRemembered(10);

// Empty for a socket's folder, and for a name that libpq will say it cannot resolve.
std::vector<std::string> AddressesOfHost(const std::string& host) {
  if (host.empty() || host.starts_with('/') || host.starts_with('@')) return {};
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  std::vector<std::string> addresses;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      addresses.emplace_back(text.data());
    }
  }
  freeaddrinfo(found);
  return addresses;
}

std::vector<Endpoint> ListEndpoints(const std::string& url) {
  std::map<std::string, std::string> options = OptionsOf(url);
  std::vector<std::string> hosts = absl::StrSplit(options["host"], ',');
  std::vector<std::string> addresses = absl::StrSplit(options["hostaddr"], ',');
  std::vector<std::string> ports = absl::StrSplit(options["port"], ',');
  const size_t count = std::max(hosts.size(), addresses.size());
  hosts.resize(count);
  addresses.resize(count);
  ports.resize(count, std::string(ports.front()));

  std::vector<Endpoint> endpoints;
  for (size_t i = 0; i < count; ++i) {
    std::vector<std::string> resolved = AddressesOfHost(addresses[i].empty() ? hosts[i] : "");
    if (resolved.empty()) resolved = {addresses[i]};
    // An empty one would leave the URL's whole list in force.
    const std::string port = ports[i].empty() && count > 1 ? "5432" : ports[i];
    for (const std::string& address : resolved) endpoints.push_back({hosts[i], address, port});
  }
  return endpoints;
}

}  // namespace

std::shared_ptr<Servers> Servers::Of(const std::string& url) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<Servers>> by_url;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Servers>& servers = by_url[url];
  if (servers == nullptr) servers = std::make_shared<Servers>(url);
  return servers;
}

std::vector<Endpoint> Servers::Endpoints() const {
  std::vector<Endpoint> endpoints = ListEndpoints(url_);
  const std::scoped_lock lock(mutex_);
  const auto primary =
      primary_ ? std::ranges::find(endpoints, primary_->endpoint) : endpoints.end();
  if (primary != endpoints.end()) std::rotate(endpoints.begin(), primary, primary + 1);
  return endpoints;
}

bool Servers::IsReplaced(const Endpoint& endpoint, const ServerIdentity& server) const {
  const std::scoped_lock lock(mutex_);
  if (replaced_.contains(server)) return true;
  // Where the primary is, an earlier timeline is a copy that an operator has put back.
  return primary_ && endpoint != primary_->endpoint && server.system == primary_->server.system &&
         server.timeline < primary_->server.timeline;
}

bool Servers::MakePrimary(const Endpoint& endpoint, const ServerIdentity& server) {
  const std::scoped_lock lock(mutex_);
  if (IsReplaced(endpoint, server)) return false;
  if (primary_ && primary_->server != server) replaced_.insert(primary_->server);
  primary_ = {endpoint, server};
  return true;
}

bool Servers::IsPrimary(const ServerIdentity& server) const {
  const std::scoped_lock lock(mutex_);
  return primary_ && primary_->server == server;
}

void Servers::NoteSilence(const Endpoint& endpoint, std::chrono::steady_clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(silences_, [&](const auto& one) { return now - one.second > kSilenceRemembered; });
  silences_[endpoint] = now;
}

bool Servers::WasSilent(const Endpoint& endpoint, std::chrono::steady_clock::time_point now) const {
  const std::scoped_lock lock(mutex_);
  const auto silence = silences_.find(endpoint);
  return silence != silences_.end() && now - silence->second <= kSilenceRemembered;
}

}  // namespace umwelt::pg
