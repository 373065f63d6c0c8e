// The URL of a database, which may hold a password and so is never shown.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

namespace umwelt::pg {

bool IsUrl(std::string_view location);

// libpq's options, as the URL and the environment set them.
std::map<std::string, std::string> OptionsOf(const std::string& url);

// The URL with only its host, port and database, for messages. An error quotes none of it.
absl::StatusOr<std::string> PublicName(const std::string& url);

}  // namespace umwelt::pg
