#include "services/store/copy.h"

#include <optional>

#include "services/store/open.h"
#include "services/store/postgres/schema.h"
#include "services/store/postgres/url.h"
#include "services/store/sql/copy_tables.h"
#include "services/store/sql/revisions.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt {
namespace {

void CopyInto(auto& source, const std::string& to) {
  if (!pg::IsUrl(to)) return FillNewSqliteFile(to, [&](auto& db) { sql::CopyTables(source, db); });
  pg::Connection db(to, pg::kLongTimeout);
  sql::ThrowUnlessOk(db.Transact(pg::Connection::Kind::kWrite, [&] {
    pg::CreateEmptyWorld(db);
    sql::CopyTables(source, db);
    db.Run("SELECT setval(pg_get_serial_sequence('letters', 'number'), max(number)) FROM letters");
  }));
}

template <typename Connection>
absl::StatusOr<v1::CopyReport> CopyFrom(Connection& source, const std::string& to) {
  return source.Transact(Connection::Kind::kRead, [&] {
    const std::optional<Revision> revision = sql::NewestRevision(source);
    if (!revision) sql::Refuse(source.name(), sql::kHasNoWorld);
    v1::CopyReport report;
    report.set_world(revision->world.name());
    report.set_revision(revision->number);
    report.set_entities(
        source.Number("SELECT count(*) FROM entities WHERE id < $1", EntityId{kPlaceBit}));
    report.set_accounts(source.Number("SELECT count(*) FROM accounts"));
    CopyInto(source, to);
    return report;
  });
}

}  // namespace

absl::StatusOr<v1::CopyReport> CopyStore(const std::string& from, const std::string& to) {
  return sql::CatchAsStatus<absl::StatusOr<v1::CopyReport>>([&] {
    for (const std::string& location : {from, to}) sql::ThrowUnlessOk(CheckLocation(location));
    if (to == kInMemory) throw sql::Error(absl::InvalidArgumentError("a copy in memory is lost"));
    if (!pg::IsUrl(from)) {
      SqliteFile file = OpenSqliteFile(from, Access::kReadAlone);
      return CopyFrom(file.db, to);
    }
    pg::Connection db(from, pg::kLongTimeout, pg::Connection::Use::kReading);
    sql::ThrowUnlessOk(pg::OpenSchema(db, Access::kReadAlone));
    return CopyFrom(db, to);
  });
}

}  // namespace umwelt
