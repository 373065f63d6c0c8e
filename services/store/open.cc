#include "services/store/open.h"

#include "services/store/postgres/postgres_store.h"
#include "services/store/postgres/url.h"
#include "services/store/sqlite/sqlite_store.h"

namespace umwelt {

absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location, Access access) {
  if (absl::Status status = CheckLocation(location); !status.ok()) return status;
  return pg::IsUrl(location) ? OpenPostgresStore(location, access)
                             : OpenSqliteStore(location, access);
}

absl::StatusOr<std::unique_ptr<Store>> ReopenStore(const std::string& location,
                                                   const CommitHistory& lost) {
  if (absl::Status status = OpenStore(location, Access::kRead).status(); !status.ok())
    return status;
  absl::StatusOr<std::unique_ptr<Store>> store = OpenStore(location, Access::kServe);
  if (!store.ok()) return store;
  if (absl::Status status = (*store)->Recover(lost); !status.ok()) return status;
  return store;
}

absl::Status CheckLocation(const std::string& location) {
  if (pg::IsUrl(location)) return pg::PublicName(location).status();
  if (location.empty() || location.starts_with("postgresql:") ||
      location.starts_with("postgres:") || location.find("://") != std::string::npos ||
      location.find("password=") != std::string::npos) {
    return absl::InvalidArgumentError(
        "a store is the path of a file, or a URL that begins with postgresql://");
  }
  return absl::OkStatus();
}

std::string StoreName(const std::string& location) {
  if (!CheckLocation(location).ok()) return "the store";
  return pg::PublicName(location).value_or(location);
}

}  // namespace umwelt
