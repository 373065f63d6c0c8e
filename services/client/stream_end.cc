#include "services/client/stream_end.h"

namespace umwelt {

absl::Status CauseOfEnd(const absl::Status& status, const std::optional<v1::Closed>& closed) {
  if (!closed) return status.ok() ? absl::UnavailableError("the server ended the stream") : status;
  switch (closed->reason()) {
    case v1::CLOSE_REASON_REPLACED:
      return absl::AbortedError("disconnected: the character is being played from elsewhere");
    case v1::CLOSE_REASON_KICKED:
      return absl::PermissionDeniedError("disconnected by an operator");
    case v1::CLOSE_REASON_BAD_REQUEST:
    case v1::CLOSE_REASON_TOO_LARGE:
      return absl::InvalidArgumentError("the server refused a request: " + closed->message());
    case v1::CLOSE_REASON_UNAUTHENTICATED:
      return absl::UnauthenticatedError("the token is unknown or has expired");
    default:
      return absl::UnavailableError(closed->message());
  }
}

bool IsFinal(const absl::Status& cause) {
  return absl::IsAborted(cause) || absl::IsPermissionDenied(cause) ||
         absl::IsInvalidArgument(cause) || absl::IsUnauthenticated(cause) ||
         absl::IsUnimplemented(cause) || absl::IsNotFound(cause) || absl::IsAlreadyExists(cause);
}

}  // namespace umwelt
