// The admin token of a lone node that was given none. The node saves it where `umwelt admin`, run
// by the same user, finds it: $XDG_STATE_HOME/umwelt/admin-PORT.token, by default under
// ~/.local/state.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

namespace umwelt {

std::string GenerateAdminToken();

// INVALID_ARGUMENT unless the token can travel in a header.
absl::Status CheckAdminToken(const std::string& token);

// What follows "Bearer " in an authorization header.
std::optional<std::string_view> BearerToken(std::string_view authorization);

// UNAUTHENTICATED unless `authorization` is "Bearer " and the token. A wrong token is logged as
// coming from `peer`.
absl::Status AuthorizeAdmin(std::string_view authorization, const std::string& token,
                            const std::string& peer);

// Returns the file, which only its owner can read. Call this once the port is bound, or a node that
// fails to start would replace the running node's token.
absl::StatusOr<std::filesystem::path> SaveAdminToken(uint16_t port, const std::string& token);

// NOT_FOUND, naming the file, if there is none.
absl::StatusOr<std::string> LoadAdminToken(uint16_t port);

void RemoveAdminToken(uint16_t port);

}  // namespace umwelt
