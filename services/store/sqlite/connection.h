// A thin wrapper over SQLite's C interface.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include "services/store/core/sql_error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace umwelt::sql {

class Connection;

// One use of a prepared statement.
class Cursor {
 public:
  Cursor(Cursor&&) = default;
  Cursor& operator=(Cursor&&) = delete;
  ~Cursor() = default;

  // Moves to the next row, if there is one.
  bool Next();

  template <typename Number = int64_t>
  Number Get(int column) const {
    return static_cast<Number>(Integer(column));
  }
  // Text or a blob, valid until the cursor moves.
  std::string_view Bytes(int column) const;

 private:
  friend class Connection;
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  Cursor(const Connection& connection, sqlite3_stmt* statement)
      : connection_(connection), statement_(statement) {}

  int64_t Integer(int column) const;
  void Bind(int index, int64_t number);
  void Bind(int index, std::string_view text);
  void Bind(int index, Blob blob);
  template <typename Enum>
    requires std::is_enum_v<Enum>
  void Bind(int index, Enum value) {
    Bind(index, static_cast<int64_t>(value));
  }

  const Connection& connection_;
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

// For one thread at a time.
class Connection {
 public:
  enum class Kind { kRead, kWrite };

  // `flags` are those of sqlite3_open_v2. Errors call the database `name`.
  Connection(const std::string& uri, int flags, std::string name);

  // Runs `work` in a transaction, which is committed if it gives a value or OK. It throws nothing.
  template <typename Work>
  Outcome<Work> Transact(Kind kind, const Work& work);

  // Each `sql` is prepared once and found again by its address, so it must be a constant, and have
  // one cursor at a time. Its parameters are ?, or $1 and so on as in PostgreSQL.
  template <typename... Values>
  Cursor Query(const char* sql, const Values&... values) {
    Cursor cursor(*this, Prepared(sql));
    [[maybe_unused]] int index = 0;
    (cursor.Bind(++index, values), ...);
    return cursor;
  }

  // Returns how many rows it changed.
  template <typename... Values>
  int Run(const char* sql, const Values&... values) {
    Query(sql, values...).Next();
    return Changes();
  }

  // For a statement whose answer is not wanted, which PostgreSQL's connection only queues.
  template <typename... Values>
  void Send(const char* sql, const Values&... values) {
    Run(sql, values...);
  }

  // The first column of the first row, or 0 if there is none.
  template <typename... Values>
  int64_t Number(const char* sql, const Values&... values) {
    Cursor cursor = Query(sql, values...);
    return cursor.Next() ? cursor.Get(0) : 0;
  }

  // Runs any number of statements, and keeps none.
  void Script(const std::string& sql);

  // How many rows it has changed since it was opened.
  int64_t TotalChanges() const;

  // Moves all commits from the log into the database. Returns whether that worked.
  bool Checkpoint();
  // Closing the last connection does that, and deletes the log, unless it is told not to.
  void CheckpointOnClose(bool wanted);

  const std::string& name() const { return name_; }

 private:
  friend class Cursor;
  friend class Transaction;
  struct Close {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* Prepared(const char* sql);
  int Changes() const;
  void Check(int code) const;

  std::string name_;
  std::unique_ptr<sqlite3, Close> database_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

// Rolls back unless it is committed. One that reads may be nested in another, and then joins it.
class Transaction {
 public:
  using Kind = Connection::Kind;

  Transaction(Connection& connection, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void Commit();

 private:
  bool Open() const;

  Connection& connection_;
  bool joined_;
};

template <typename Work>
Outcome<Work> Connection::Transact(Kind kind, const Work& work) {
  return Caught<Outcome<Work>>([&] {
    Transaction transaction(*this, kind);
    Outcome<Work> result = work();
    if (result.ok()) transaction.Commit();
    return result;
  });
}

}  // namespace umwelt::sql
