// gRPC 1.51 applies its own limit only once it has buffered a whole message, of up to 4 GB, and its
// API shows nothing of a message before then. A 200 MB request took 225 MB of memory without this
// file, and under 1 MB with it. A ResourceQuota does not help: it frees memory by ending calls on
// the oldest connections, which are the players'.
//
// So this file overrides the library's parser of HTTP/2 DATA frames, through the dynamic linker,
// with the real one followed by a check. That runs after TLS, and costs nothing when sending.
#include "services/rpc/request_size_limit.h"

#include <dlfcn.h>

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include <absl/status/status.h>
#include <absl/types/variant.h>
#include <fmt/format.h>
#include <grpc/slice.h>

#include "services/net/socket.h"
#include "services/rpc/port_limits.h"

// The library exports these, but installs no headers for them. If another version has other
// parameters, the program does not link.
// NOLINTBEGIN(readability-identifier-naming)
struct grpc_chttp2_stream;
struct grpc_chttp2_transport;
struct grpc_endpoint;
struct grpc_transport;
namespace grpc_core {
class SliceBuffer;
}
// With no `message`, this consumes nothing.
absl::variant<absl::monostate, absl::Status> grpc_deframe_unprocessed_incoming_frames(
    grpc_chttp2_stream* stream, int64_t* missing_bytes, grpc_core::SliceBuffer* message,
    uint32_t* flags);
void grpc_chttp2_cancel_stream(grpc_chttp2_transport* transport, grpc_chttp2_stream* stream,
                               absl::Status cause);
grpc_endpoint* grpc_transport_get_endpoint(grpc_transport* transport);
int grpc_endpoint_get_fd(grpc_endpoint* endpoint);
// NOLINTEND(readability-identifier-naming)

namespace umwelt {
namespace {

// Other connections, such as those between nodes, carry larger messages. The map is never
// destroyed, since gRPC's threads may outlive main.
std::mutex limited_sockets_mutex;
auto& limited_sockets = *new std::unordered_map<int, WeakSocket>;

bool HasSizeLimit(int fd) {
  const std::scoped_lock lock(limited_sockets_mutex);
  const auto found = limited_sockets.find(fd);
  return found != limited_sockets.end() && found->second.IsOpen();
}

// If no more than the limit is still to come, the library's own check will do.
void RefuseOversizedRequest(grpc_chttp2_transport* transport, grpc_chttp2_stream* stream) {
  int64_t missing_bytes = 0;
  grpc_deframe_unprocessed_incoming_frames(stream, &missing_bytes, nullptr, nullptr);
  if (missing_bytes <= kMaxRequestBytes) return;
  // grpc_transport is the first member of grpc_chttp2_transport.
  grpc_endpoint* const endpoint =
      grpc_transport_get_endpoint(reinterpret_cast<grpc_transport*>(transport));
  if (!HasSizeLimit(grpc_endpoint_get_fd(endpoint))) return;
  grpc_chttp2_cancel_stream(transport, stream,
                            absl::ResourceExhaustedError(fmt::format(
                                "a request is larger than max ({} bytes)", kMaxRequestBytes)));
}

}  // namespace

void LimitRequestSize(int fd) {
  const std::scoped_lock lock(limited_sockets_mutex);
  limited_sockets.insert_or_assign(fd, WeakSocket(fd));
}

}  // namespace umwelt

// NOLINTNEXTLINE(readability-identifier-naming)
absl::Status grpc_chttp2_data_parser_parse(void* parser, grpc_chttp2_transport* transport,
                                           grpc_chttp2_stream* stream, const grpc_slice& slice,
                                           int is_last) {
  static const auto kParse = reinterpret_cast<decltype(&grpc_chttp2_data_parser_parse)>(
      dlsym(RTLD_NEXT,
            "_Z29grpc_chttp2_data_parser_parsePvP21grpc_chttp2_transportP18grpc_chttp2_"
            "streamRK10grpc_slicei"));
  absl::Status status = kParse(parser, transport, stream, slice, is_last);
  if (status.ok()) umwelt::RefuseOversizedRequest(transport, stream);
  return status;
}
