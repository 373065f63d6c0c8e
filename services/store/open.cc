#include "services/store/open.h"

#include "services/store/sqlite_store.h"

namespace umwelt {

absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location, Access access) {
  // Neither is quoted back, since it may hold a password.
  if (location.find("://") != std::string::npos ||
      location.find("password=") != std::string::npos) {
    return absl::UnimplementedError(
        "this version stores only in SQLite: give the path of a file, not a database's URL");
  }
  if (location.empty()) return absl::InvalidArgumentError("the store needs the path of a file");
  return OpenSqliteStore(location, access);
}

}  // namespace umwelt
