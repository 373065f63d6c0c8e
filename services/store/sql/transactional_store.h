// What the parts of a Store on SQL share: the connection, and its transactions.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>

#include "services/store/core/sql_error.h"
#include "services/store/core/store.h"

namespace umwelt {

// `Reading` and `Writing` run each call in a transaction, and turn what it throws into a status.
template <typename Connection>
class TransactionalStore : public Store {
 public:
  std::shared_ptr<CommitHistory> history() const final { return history_; }

 protected:
  using Kind = typename Connection::Kind;

  virtual Connection& db() = 0;

  // Connection::Transact, with the check that the store has not been rolled back.
  virtual absl::Status Transact(Kind kind, const std::function<void()>& work) = 0;

  // Comes before a write that names a Place or a kind, and has no fencing token. The lock lasts
  // until the transaction ends.
  virtual void LockRevision() {}

  template <typename Work>
  sql::Outcome<Work> InTransaction(Kind kind, const Work& work) {
    const std::lock_guard guard(mutex_);
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      return Transact(kind, work);
    } else {
      sql::Outcome<Work> value;
      const absl::Status status = Transact(kind, [&] { value.emplace(work()); });
      if (!status.ok()) value = status;
      return value;
    }
  }
  auto Reading(const auto& work) { return InTransaction(Kind::kRead, work); }
  auto Writing(const auto& work) { return InTransaction(Kind::kWrite, work); }

  // For a backup that has to share the one connection.
  std::recursive_mutex& mutex() { return mutex_; }

 private:
  const std::shared_ptr<CommitHistory> history_ = std::make_shared<CommitHistory>();
  std::recursive_mutex mutex_;
};

}  // namespace umwelt
