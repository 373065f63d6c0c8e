#include "services/gateway/admin/admin_token.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <sodium.h>

#include "actors/rules/language/text.h"
#include "services/logging/log.h"
#include "services/rpc/secrets.h"
#include "services/system/private_file.h"
#include "services/system/state_folder.h"

namespace umwelt {
namespace {

absl::StatusOr<std::filesystem::path> AdminTokenFile(uint16_t port) {
  const std::optional<std::filesystem::path> state = StateFolder();
  if (!state) {
    return absl::NotFoundError("neither XDG_STATE_HOME nor HOME names a folder for the token");
  }
  return *state / fmt::format("admin-{}.token", port);
}

}  // namespace

std::string GenerateAdminToken() {
  // This fails only if the system has no source of randomness, and then no token is safe.
  if (sodium_init() < 0) std::abort();
  return NewToken();
}

absl::Status CheckAdminToken(const std::string& token) {
  if (token.empty()) return absl::InvalidArgumentError("the admin token is empty");
  if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "the admin token may hold only printable ASCII, with no blanks or line breaks");
  }
  return absl::OkStatus();
}

std::optional<std::string_view> BearerToken(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  if (Lowercase(authorization.substr(0, kScheme.size())) != kScheme) return std::nullopt;
  return Trim(authorization.substr(kScheme.size()));
}

absl::Status AuthorizeAdmin(std::string_view authorization, const std::string& token,
                            const std::string& peer) {
  const std::optional<std::string_view> given = BearerToken(authorization);
  if (!given) {
    return absl::UnauthenticatedError(
        "the call needs the metadata \"authorization: Bearer <admin token>\"");
  }
  if (SameSecret(*given, token)) return absl::OkStatus();
  log::Warning("admin token refused", {{"peer", peer}});
  return absl::UnauthenticatedError("the admin token is wrong");
}

absl::StatusOr<std::filesystem::path> SaveAdminToken(uint16_t port, const std::string& token) {
  absl::StatusOr<std::filesystem::path> path = AdminTokenFile(port);
  if (!path.ok()) return path;
  std::error_code error;
  std::filesystem::create_directories(path->parent_path(), error);
  if (error) {
    return absl::UnavailableError(
        fmt::format("cannot make {}: {}", path->parent_path().string(), error.message()));
  }
  // A node that was killed leaves its file behind.
  RemoveAdminToken(port);
  PrivateFile file(*path);
  file.Append(token + '\n');
  if (absl::Status status = file.Commit(); !status.ok()) return status;
  return path;
}

absl::StatusOr<std::string> LoadAdminToken(uint16_t port) {
  const absl::StatusOr<std::filesystem::path> path = AdminTokenFile(port);
  if (!path.ok()) return path.status();
  std::ifstream file(*path);
  std::string token;
  if (file >> token) return token;
  return absl::NotFoundError(fmt::format("cannot read {}: {}", path->string(),
                                         file.is_open() ? "it is empty" : std::strerror(errno)));
}

void RemoveAdminToken(uint16_t port) {
  std::error_code ignored;
  if (const auto path = AdminTokenFile(port); path.ok()) std::filesystem::remove(*path, ignored);
}

}  // namespace umwelt
