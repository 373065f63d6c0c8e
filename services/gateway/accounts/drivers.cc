#include "services/gateway/accounts/drivers.h"

#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "actors/platform/clock.h"
#include "actors/rules/core/find.h"
#include "services/gateway/accounts/account_records.h"
#include "services/logging/log.h"
#include "services/rpc/secrets.h"

namespace umwelt {
namespace {

absl::StatusOr<const v1::Kind*> KindOfCreature(Store& store, const v1::World& world, EntityId id) {
  const absl::StatusOr<std::vector<v1::Row>> rows = store.Locate(id);
  if (!rows.ok() && !absl::IsNotFound(rows.status())) return ForPlayer(rows.status());
  const v1::Kind* kind =
      rows.ok() ? FindBy(world.kinds(), rows->front().state().kind(), &v1::Kind::key) : nullptr;
  if (kind == nullptr || !kind->creature())
    return absl::PermissionDeniedError(fmt::format("there is no creature with id {}", Raw(id)));
  if (IsCharacter(id)) return absl::PermissionDeniedError("a player's character cannot be driven");
  if (!kind->relays().empty()) return absl::PermissionDeniedError("a relay cannot be driven");
  return kind;
}

}  // namespace

absl::StatusOr<Entrant> AdmitDriver(Store& store, const v1::World& world, const v1::Hello& hello) {
  const absl::StatusOr<ScopedToken> token = store.FindAdminToken(HashToken(hello.token()));
  if (!token.ok() && !absl::IsNotFound(token.status())) return ForPlayer(token.status());
  if (!token.ok() || token->expires <= WallTime())
    return absl::UnauthenticatedError("the admin token is wrong, has expired or has been revoked");
  absl::Status out_of_scope = absl::PermissionDeniedError(
      fmt::format("the admin token {} allows only {}", token->name, fmt::join(token->scope, ", ")));
  // Before the creature is looked for, or any token could find out which ids there are.
  const auto drives = [](const std::string& entry) { return entry.starts_with(kDriveScope); };
  if (std::ranges::none_of(token->scope, drives)) return out_of_scope;

  int64_t number = 0;
  if (!absl::SimpleAtoi(hello.character(), &number) || number <= 0) {
    return absl::PermissionDeniedError(
        "with an admin token, the character is a creature's id, as `umwelt admin inspect` shows "
        "it");
  }
  const EntityId creature{static_cast<uint64_t>(number)};
  const absl::StatusOr<const v1::Kind*> kind = KindOfCreature(store, world, creature);
  if (!kind.ok()) return kind.status();
  const std::string of_kind = fmt::format("{}:{}", kDriveScope, (*kind)->key());
  const auto allows = [&](const auto& entry) { return entry == kDriveScope || entry == of_kind; };
  if (std::ranges::none_of(token->scope, allows)) return out_of_scope;
  log::Info("creature driven", {{"creature", std::to_string(number)}, {"token", token->name}});
  return Entrant{
      .name = std::to_string(number), .character = creature, .driver_token = token->hash};
}

}  // namespace umwelt
