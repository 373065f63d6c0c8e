// The backends on which the store's contract is tested.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "actors/platform/clock.h"
#include "loadtest/harness/files.h"
#include "loadtest/simulator/database/database.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {

struct Backend {
  const char* name;
  // Opens a new, empty store.
  std::unique_ptr<Store> (*open)(const TempDir& scratch);
};

inline std::unique_ptr<Store> OpenToServe(const std::string& location) {
  return Must(OpenStore(location, Access::kServe));
}

inline std::unique_ptr<Store> OpenStandIn(const TempDir& /*scratch*/) {
  static sim::DatabaseObserver nobody;
  static std::deque<sim::Database> databases;
  return OpenSimulatedStore(databases.emplace_back(WallTime, nobody),
                            std::make_unique<sim::DatabaseLink>());
}

inline auto AllBackends() {
  return testing::Values(
      Backend{"SqliteFile", [](const TempDir& scratch) { return OpenToServe(scratch / "w.db"); }},
      Backend{"SqliteMemory", [](const TempDir&) { return OpenToServe(kInMemory); }},
      Backend{"Postgres", [](const TempDir&) { return OpenToServe(NewDatabase()); }},
      Backend{"Simulated", OpenStandIn});
}

class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  v1::Row Stored(uint64_t id) { return Must(store.Tree(EntityId{id})).front(); }

  TempDir scratch;
  Served served{GetParam().open(scratch)};
  Store& store = *served.store;
};

}  // namespace umwelt
