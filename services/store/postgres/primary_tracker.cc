#include "services/store/postgres/primary_tracker.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>

#include "services/store/postgres/url.h"

namespace umwelt::pg {
namespace {

constexpr std::chrono::seconds kSkipAfterTimeout(10);

// Empty for a socket's folder, and for a name that cannot be resolved, which libpq will report.
std::vector<std::string> ResolveHost(const std::string& host) {
  if (host.empty() || host.starts_with('/') || host.starts_with('@')) return {};
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  std::vector<std::string> ips;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      ips.emplace_back(text.data());
    }
  }
  freeaddrinfo(found);
  return ips;
}

std::vector<ServerAddress> ListAddresses(const std::string& url) {
  std::map<std::string, std::string> options = OptionsOf(url);
  std::vector<std::string> hosts = absl::StrSplit(options["host"], ',');
  std::vector<std::string> ips = absl::StrSplit(options["hostaddr"], ',');
  std::vector<std::string> ports = absl::StrSplit(options["port"], ',');
  const size_t count = std::max(hosts.size(), ips.size());
  hosts.resize(count);
  ips.resize(count);
  ports.resize(count, std::string(ports.front()));

  std::vector<ServerAddress> addresses;
  for (size_t i = 0; i < count; ++i) {
    std::vector<std::string> resolved = ResolveHost(ips[i].empty() ? hosts[i] : "");
    if (resolved.empty()) resolved = {ips[i]};
    // An empty port would leave the URL's whole list in force.
    const std::string port = ports[i].empty() && count > 1 ? "5432" : ports[i];
    for (const std::string& ip : resolved) addresses.push_back({hosts[i], ip, port});
  }
  return addresses;
}

}  // namespace

std::shared_ptr<PrimaryTracker> PrimaryTracker::Of(const std::string& url) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<PrimaryTracker>> by_url;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<PrimaryTracker>& tracker = by_url[url];
  if (tracker == nullptr) tracker = std::make_shared<PrimaryTracker>(url);
  return tracker;
}

std::vector<ServerAddress> PrimaryTracker::Addresses() const {
  std::vector<ServerAddress> addresses = ListAddresses(url_);
  const std::scoped_lock lock(mutex_);
  const auto primary = primary_ ? std::ranges::find(addresses, primary_->address) : addresses.end();
  if (primary != addresses.end()) std::rotate(addresses.begin(), primary, primary + 1);
  return addresses;
}

bool PrimaryTracker::IsReplaced(const ServerAddress& address, const ServerIdentity& server) const {
  const std::scoped_lock lock(mutex_);
  if (replaced_.contains(server)) return true;
  // At the primary's own address, an earlier timeline is a backup that an operator has restored.
  return primary_ && address != primary_->address && server.system == primary_->server.system &&
         server.timeline < primary_->server.timeline;
}

bool PrimaryTracker::MakePrimary(const ServerAddress& address, const ServerIdentity& server) {
  const std::scoped_lock lock(mutex_);
  if (IsReplaced(address, server)) return false;
  if (primary_ && primary_->server != server) replaced_.insert(primary_->server);
  primary_ = {address, server};
  return true;
}

bool PrimaryTracker::IsPrimary(const ServerIdentity& server) const {
  const std::scoped_lock lock(mutex_);
  return primary_ && primary_->server == server;
}

void PrimaryTracker::NoteTimeout(const ServerAddress& address) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  std::erase_if(skip_until_, [&](const auto& entry) { return entry.second < now; });
  skip_until_[address] = now + kSkipAfterTimeout;
}

bool PrimaryTracker::TimedOutRecently(const ServerAddress& address) const {
  const std::scoped_lock lock(mutex_);
  const auto until = skip_until_.find(address);
  return until != skip_until_.end() && std::chrono::steady_clock::now() <= until->second;
}

}  // namespace umwelt::pg
