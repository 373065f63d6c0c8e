#include "services/store/postgres/url.h"

#include <libpq-fe.h>

#include <algorithm>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace umwelt::pg {
namespace {

// Also frees `options`.
std::map<std::string, std::string> TakeOptions(PQconninfoOption* options) {
  std::map<std::string, std::string> given;
  for (const auto* each = options; each != nullptr && each->keyword != nullptr; ++each) {
    if (each->val != nullptr) given[each->keyword] = each->val;
  }
  PQconninfoFree(options);
  return given;
}

}  // namespace

std::map<std::string, std::string> OptionsOf(const std::string& url) {
  std::map<std::string, std::string> options = TakeOptions(PQconninfoParse(url.c_str(), nullptr));
  // A service file overrides the environment, and only libpq reads such files.
  if (!options.contains("service")) options.merge(TakeOptions(PQconndefaults()));
  return options;
}

bool IsUrl(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

absl::StatusOr<std::string> PublicName(const std::string& url) {
  absl::Status malformed = absl::InvalidArgumentError(
      "the database's URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
      "any of @ / ? & % in the password percent-encoded");
  if (!IsUrl(url)) return malformed;
  // Given a bare @ or /, libpq takes part of the password for the host, and quotes it in errors.
  const size_t at = url.find('@');
  if (at != std::string::npos &&
      (at != url.rfind('@') || url.find_first_of("/?", url.find("//") + 2) < at)) {
    return malformed;
  }
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr) return malformed;
  std::map<std::string, std::string> given = TakeOptions(options);
  // With the host left out, the password stands where the port should.
  const std::string& port = given["port"];
  if (port.find_first_not_of("0123456789,") != std::string::npos) return malformed;
  std::vector<std::string> hosts = absl::StrSplit(given["host"], ',');
  const std::vector<std::string> ports = absl::StrSplit(port, ',');
  for (size_t i = 0; i < hosts.size(); ++i) {
    const std::string& own = ports[std::min(i, ports.size() - 1)];
    if (!own.empty()) hosts[i] += ":" + own;
  }
  return fmt::format("postgresql://{}/{}", fmt::join(hosts, ","), given["dbname"]);
}

}  // namespace umwelt::pg
