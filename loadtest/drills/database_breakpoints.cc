#include "loadtest/drills/database_breakpoints.h"

#include <fmt/format.h>

#include "loadtest/harness/node/require.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::load {
namespace {

// A deferred trigger runs within COMMIT, which then goes through even if its sender has died.
constexpr const char* kTriggers = R"(
CREATE SCHEMA drill;
CREATE TABLE drill.writers (region text, epoch integer, node text, UNIQUE (region, epoch, node));

CREATE FUNCTION drill.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO drill.writers SELECT region, epoch, current_setting('drill.node')
    FROM shards WHERE id = OLD.shard ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER note AFTER UPDATE OR DELETE ON entities
  FOR EACH ROW WHEN (OLD.presence = {live}) EXECUTE FUNCTION drill.note();

CREATE FUNCTION drill.halt() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
  PERFORM pg_advisory_xact_lock_shared({locks},
    TG_ARGV[CASE NEW.presence WHEN {live} THEN 1 ELSE 0 END]::integer);
  RETURN NULL;
END $$;
CREATE TRIGGER writing AFTER UPDATE ON entities
  FOR EACH ROW WHEN ({crossing}) EXECUTE FUNCTION drill.halt(1, 3);
CREATE CONSTRAINT TRIGGER committing AFTER UPDATE ON entities INITIALLY DEFERRED
  FOR EACH ROW WHEN ({crossing}) EXECUTE FUNCTION drill.halt(2, 4);

CREATE FUNCTION drill.halt_at() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
  PERFORM pg_advisory_xact_lock_shared({locks}, TG_ARGV[0]::integer);
  RETURN NULL;
END $$;
CREATE TRIGGER writing AFTER INSERT ON revisions FOR EACH ROW EXECUTE FUNCTION drill.halt_at(5);
CREATE CONSTRAINT TRIGGER committing AFTER INSERT ON revisions INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION drill.halt_at(6);
)";

// The first key of the advisory locks. The second is the step.
constexpr int kLockClass = 0xD811;

}  // namespace

DatabaseBreakpoints::DatabaseBreakpoints(const std::string& url)
    : database_(url, pg::kLongTimeout), reader_(url) {
  database_.Script(
      fmt::format(kTriggers, fmt::arg("live", static_cast<int>(v1::PRESENCE_LIVE)),
                  fmt::arg("locks", kLockClass),
                  fmt::arg("crossing", "NEW.kind = 'courier' AND NEW.presence <> OLD.presence")));
}

void DatabaseBreakpoints::Arm(Step step) {
  database_.Script(
      fmt::format("SELECT pg_advisory_lock({}, {})", kLockClass, static_cast<int>(step)));
}

bool DatabaseBreakpoints::IsHit() {
  return database_.Number(
             "SELECT count(*) FROM pg_locks WHERE classid::bigint = $1 AND NOT granted",
             kLockClass) > 0;
}

void DatabaseBreakpoints::Abort() {
  database_.Run(
      "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE classid::bigint = $1 AND NOT granted",
      kLockClass);
  Await("the transaction has ended", [this] { return !IsHit(); });
}

void DatabaseBreakpoints::Release() { database_.Script("SELECT pg_advisory_unlock_all()"); }

std::vector<std::string> DatabaseBreakpoints::StaleWrites() {
  std::vector<std::string> findings;
  for (const auto& [finding, writers] :
       Read("SELECT format('stale write: %s wrote to %s in epoch %s', "
            "  string_agg(node, ' and ' ORDER BY node), region, epoch), count(*) "
            "FROM drill.writers GROUP BY region, epoch")) {
    if (writers > 1) findings.push_back(finding);
  }
  return findings;
}

std::map<std::string, int64_t> DatabaseBreakpoints::Renewals() {
  return Read("SELECT name, renewals FROM cluster_nodes ORDER BY id");
}

std::map<std::string, int64_t> DatabaseBreakpoints::Read(const char* sql) {
  std::map<std::string, int64_t> found;
  const auto read = [&] {
    found.clear();
    for (pg::Rows rows = reader_.Query(sql); rows.Next();)
      found[std::string(rows.Bytes(0))] = rows.Get(1);
    return absl::OkStatus();
  };
  // The connection may have been lost with a restart, and is made again on the next try.
  Await("the database answers",
        [&] { return reader_.Transact(pg::Connection::Kind::kRead, read).ok(); });
  return found;
}

}  // namespace umwelt::load
