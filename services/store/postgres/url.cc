#include "services/store/postgres/url.h"

#include <libpq-fe.h>

#include <map>

#include <fmt/format.h>

namespace umwelt::pg {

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
  std::map<std::string, std::string> given;
  for (const PQconninfoOption* option = options; option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given[option->keyword] = option->val;
  }
  PQconninfoFree(options);
  // With the host left out, the password stands where the port should.
  const std::string& port = given["port"];
  if (port.find_first_not_of("0123456789,") != std::string::npos) return malformed;
  return fmt::format("postgresql://{}{}{}/{}", given["host"], port.empty() ? "" : ":", port,
                     given["dbname"]);
}

}  // namespace umwelt::pg
