// What the wrappers of both databases share.
#pragma once

#include <exception>
#include <string_view>
#include <type_traits>
#include <utility>

#include <absl/status/statusor.h>

namespace umwelt::sql {

// Nearly every line that touches a database can fail, and all that follows is a rollback. So
// failures are thrown, and `Caught` turns them back into a status before they leave the store.
struct Error : std::exception {
  explicit Error(absl::Status status) : status(std::move(status)) {}
  absl::Status status;
};

inline void ThrowUnlessOk(const absl::Status& status) {
  if (!status.ok()) throw Error(status);
}

template <typename Result, typename Work>
Result Caught(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    return error.status;
  }
}

// A status alone for work that gives one, and otherwise a status or the work's value.
template <typename Work, typename Value = std::invoke_result_t<Work>>
using Outcome =
    std::conditional_t<std::is_same_v<Value, absl::Status>, absl::Status, absl::StatusOr<Value>>;

struct Blob {
  std::string_view bytes;
};

}  // namespace umwelt::sql
