// A small world and its rows, for the store's tests.
#pragma once

#include <sys/resource.h>

#include <csignal>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <sqlite3.h>

#include "loadtest/harness/postgres/private_postgres.h"
#include "services/store/open.h"
#include "services/store/sqlite/connection.h"

namespace umwelt {

inline constexpr EntityId kSquare = PlaceId("square");
inline constexpr EntityId kInn = PlaceId("inn");
inline constexpr EntityId kGlade = PlaceId("glade");
inline constexpr ShardId kVillage{1};
inline constexpr ShardId kWood{2};

inline absl::Status StatusIn(const absl::Status& status) { return status; }
template <typename Value>
absl::Status StatusIn(const absl::StatusOr<Value>& value) {
  return value.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusIn(arg);
  return StatusIn(arg).ok();
}

MATCHER_P2(Fails, code, words, "") {
  *result_listener << StatusIn(arg);
  return StatusIn(arg).code() == code && StatusIn(arg).ToString().find(words) != std::string::npos;
}

template <typename Value>
Value Must(absl::StatusOr<Value> value) {
  if (!value.ok()) throw std::runtime_error(value.status().ToString());
  return *std::move(value);
}

// Throws, so that it can skip a test from its fixture's constructor.
inline void SkipWithoutPostgres() {
  if (PrivatePostgres::Installed()) return;
  [] { GTEST_SKIP() << "PostgreSQL is not installed"; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

inline std::string NewDatabase() {
  SkipWithoutPostgres();
  return PrivatePostgres::Shared().NewDatabase();
}

inline void AddPlace(v1::World& world, const std::string& key, const std::string& region) {
  v1::Place& place = *world.add_places();
  place.set_key(key);
  place.set_region(region);
}

// Its Places are the square and the inn, in the village, and the glade, in the wood.
inline v1::World Hamlet() {
  v1::World world;
  world.set_format(1);
  for (const char* key : {"village", "wood"}) world.add_regions()->set_key(key);
  for (const char* key : {"bag", "human", "loaf"}) world.add_kinds()->set_key(key);
  AddPlace(world, "square", "village");
  AddPlace(world, "inn", "village");
  AddPlace(world, "glade", "wood");
  return world;
}

inline v1::Row RowOf(uint64_t id, const std::string& kind, EntityId parent,
                     ShardId shard = kVillage, v1::Presence presence = v1::PRESENCE_LIVE) {
  v1::Row row;
  row.set_id(id);
  row.set_shard(Raw(shard));
  row.set_parent(Raw(parent));
  row.set_presence(presence);
  row.mutable_state()->set_kind(kind);
  return row;
}

inline v1::Row PlaceRow(const std::string& key, ShardId shard = kVillage) {
  v1::Row row = RowOf(Raw(PlaceId(key)), "", EntityId::kNone, shard);
  row.mutable_state()->mutable_place()->set_key(key);
  return row;
}

inline v1::Row NewbornRow() {
  v1::Row row = RowOf(0, "human", kInn, kVillage, v1::PRESENCE_PARKED);
  row.mutable_state()->mutable_character()->set_newborn(true);
  return row;
}

inline std::vector<uint64_t> Ids(const std::vector<v1::Row>& rows) {
  std::vector<uint64_t> ids;
  ids.reserve(rows.size());
  for (const v1::Row& row : rows) ids.push_back(row.id());
  return ids;
}

inline std::vector<v1::Row> AllRows(Store& store) {
  std::vector<v1::Row> rows;
  EXPECT_THAT(store.ForEachRow([&](const v1::Row& row) { rows.push_back(row); }), IsOk());
  return rows;
}

inline WriteResult CommitOne(Store& store, const Write& write) {
  return Must(store.Commit({&write, 1})).at(0);
}

// A store with Hamlet published, and both of its shards loaded.
struct Served {
  explicit Served(const std::string& location)
      : Served(Must(OpenStore(location, Access::kServe))) {}
  explicit Served(std::unique_ptr<Store> opened) : store(std::move(opened)) {
    Must(store->Publish(Hamlet()));
    village = Must(store->LoadShard(kVillage)).fence;
    wood = Must(store->LoadShard(kWood)).fence;
  }

  void Put(std::vector<v1::Row> rows) const {
    EXPECT_THAT(CommitOne(*store, {.fence = village, .puts = std::move(rows)}).status, IsOk());
  }

  std::unique_ptr<Store> store;
  FencingToken village;
  FencingToken wood;
};

// Changes a file behind the store's back.
inline void Tamper(const std::string& file, const std::string& script) {
  sqlite::Connection(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, file).Script(script);
}

// While it lasts, this process can write no file beyond `bytes`.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

}  // namespace umwelt
