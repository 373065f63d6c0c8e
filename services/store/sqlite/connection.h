// Gives SQLiteCpp the interface of pg::Connection, so that the SQL in store/sql runs on both.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include <SQLiteCpp/Database.h>
#include <absl/cleanup/cleanup.h>

#include "services/store/core/sql_error.h"

namespace umwelt::sqlite {

// Errors are thrown as sql::Error. For one thread at a time.
class Connection {
 public:
  // One use of a cached statement.
  class Cursor {
   public:
    Cursor(const Connection& db, SQLite::Statement& statement) : db_(db), statement_(statement) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor() { statement_.tryReset(); }

    // Moves to the next row, if there is one.
    bool Next() {
      return db_.TranslateErrors([&] { return statement_.executeStep(); });
    }
    int64_t Get(int column) const { return statement_.getColumn(column).getInt64(); }
    // Text or a blob, valid until the cursor moves.
    std::string_view Bytes(int column) const {
      const SQLite::Column value = statement_.getColumn(column);
      return {static_cast<const char*>(value.getBlob()), static_cast<size_t>(value.getBytes())};
    }

   private:
    const Connection& db_;
    SQLite::Statement& statement_;
  };

  enum class Kind { kRead, kWrite };

  // `flags` are SQLite::OPEN_*. Errors call the database `name`.
  Connection(const std::string& uri, int flags, const std::string& name);

  // Runs `work` in a transaction, and commits unless `work` throws or returns an error. A read
  // within another transaction joins that one. Never throws.
  template <typename Work>
  sql::Outcome<Work> Transact(Kind kind, const Work& work) {
    using Result = sql::Outcome<Work>;
    if (kind == Kind::kRead && InTransaction()) return sql::CatchAsStatus<Result>(work);
    // SQLite::Transaction would prepare BEGIN and COMMIT again for every transaction.
    return sql::CatchAsStatus<Result>([&] {
      Run(kind == Kind::kRead ? "BEGIN" : "BEGIN IMMEDIATE");
      const absl::Cleanup roll_back = [this] {
        if (InTransaction()) database_.tryExec("ROLLBACK");
      };
      auto result = sql::CatchAsStatus<Result>(work);
      if (result.ok()) Run("COMMIT");
      return result;
    });
  }

  // Statements are cached by the address of `sql`, so it must be a constant, and have one cursor at
  // a time. Its parameters are ?, or $1 and so on as in PostgreSQL.
  template <typename... Values>
  Cursor Query(const char* sql, const Values&... values) {
    return TranslateErrors([&] {
      SQLite::Statement& statement = Prepared(sql);
      [[maybe_unused]] int index = 0;
      (Bind(statement, ++index, values), ...);
      return Cursor(*this, statement);
    });
  }

  // Returns how many rows the statement changed.
  int Run(const char* sql, const auto&... values) {
    Query(sql, values...).Next();
    return database_.getChanges();
  }

  // For a statement whose result is not wanted, which pg::Connection only queues.
  void Send(const char* sql, const auto&... values) { Run(sql, values...); }

  // The first column of the first row, or 0 if there is none.
  int64_t Number(const char* sql, const auto&... values) {
    Cursor cursor = Query(sql, values...);
    return cursor.Next() ? cursor.Get(0) : 0;
  }

  // A reader never migrates, so it may find an older schema.
  bool HasTable(const std::string& table) {
    return Number("SELECT count(*) FROM sqlite_master WHERE name = $1", table) != 0;
  }

  // Runs any number of statements, and caches none.
  void Script(const std::string& sql);

  // Grows with each row that this connection changes, and may wrap around.
  int TotalChanges() const { return database_.getTotalChanges(); }

  // Moves all commits from the WAL into the database file. Returns whether that worked.
  bool Checkpoint();
  // By default, closing the last connection checkpoints and deletes the WAL.
  void CheckpointOnClose(bool wanted);

  const std::string& name() const { return name_; }

 private:
  template <typename Value>
  static void Bind(SQLite::Statement& statement, int index, const Value& value) {
    if constexpr (std::is_same_v<Value, sql::Blob>) {
      // SQLite takes a null pointer for NULL, even with no length.
      const char* bytes = value.bytes.empty() ? "" : value.bytes.data();
      statement.bind(index, bytes, static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      statement.bind(index, value);
    } else {
      statement.bind(index, static_cast<int64_t>(value));
    }
  }

  template <typename Call>
  std::invoke_result_t<Call> TranslateErrors(const Call& call) const {
    try {
      return call();
    } catch (const SQLite::Exception& error) {
      Throw(error);
    }
  }

  [[noreturn]] void Throw(const SQLite::Exception& error) const;
  SQLite::Statement& Prepared(const char* sql);
  bool InTransaction() const;

  std::string name_;
  SQLite::Database database_;
  std::unordered_map<const char*, SQLite::Statement> statements_;
};

}  // namespace umwelt::sqlite
