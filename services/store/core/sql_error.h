// How errors travel within the store, in both databases.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <absl/status/statusor.h>
#include <fmt/format.h>

namespace umwelt::sql {

// Nearly every line that touches a database can fail, and all that follows is a rollback. So errors
// are thrown, and turned back into a status before they leave the store.
struct Error : std::exception {
  explicit Error(absl::Status status) : status(std::move(status)) {}
  absl::Status status;
};

inline void ThrowUnlessOk(const absl::Status& status) {
  if (!status.ok()) throw Error(status);
}

template <typename Value>
Value ValueOrThrow(absl::StatusOr<Value> value) {
  ThrowUnlessOk(value.status());
  return *std::move(value);
}

// The message is the store's name, followed by `why`.
[[noreturn]] inline void Refuse(const std::string& store, std::string_view why,
                                absl::StatusCode code = absl::StatusCode::kFailedPrecondition) {
  throw Error(absl::Status(code, fmt::format("{} {}", store, why)));
}

// Refuses data that a later release wrote. `what` names the sort of version.
inline void RefuseNewer(const std::string& store, std::string_view what, int64_t version,
                        int64_t newest_known) {
  if (version <= newest_known) return;
  Refuse(store, fmt::format("has {} {}, and this umwelt knows only up to {}; use a newer umwelt",
                            what, version, newest_known));
}

inline constexpr std::string_view kHasNoWorld = "is empty: no world has been served from it";

// Returns what `work` returns, OK if that is void, or the status that it throws.
template <typename Result = absl::Status, typename Work>
Result CatchAsStatus(const Work& work) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      work();
      return absl::OkStatus();
    } else {
      return work();
    }
  } catch (const Error& error) {
    return error.status;
  }
}

// Status if the work returns void or a status, and otherwise StatusOr its value.
template <typename Work, typename Value = std::invoke_result_t<Work>>
using Outcome = std::conditional_t<std::is_void_v<Value> || std::is_same_v<Value, absl::Status>,
                                   absl::Status, absl::StatusOr<Value>>;

// A parameter that is bound as bytes rather than as text.
struct Blob {
  std::string_view bytes;
};

}  // namespace umwelt::sql
