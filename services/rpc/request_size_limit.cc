// gRPC 1.51 applies its own limit only once it has buffered a whole message, of up to 4 GB, and its
// API shows nothing of a message before then. A ResourceQuota does not help: it frees memory by
// ending calls on the oldest connections, which are the players'.
//
// So this defines the library's parser of HTTP/2 DATA frames, which the dynamic linker then
// prefers, as the real one followed by a check. That is after TLS, and costs nothing for what is
// sent.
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
// With no `message`, it only looks.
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

// Other connections, such as those between nodes, carry larger messages.
class LimitedSockets {
 public:
  // It is never destroyed, since gRPC's threads may outlast main.
  static LimitedSockets& OfProcess() {
    static auto* const sockets = new LimitedSockets;
    return *sockets;
  }

  void Add(int fd) {
    const std::scoped_lock lock(mutex_);
    sockets_.insert_or_assign(fd, WeakSocket(fd));
  }

  bool Has(int fd) {
    const std::scoped_lock lock(mutex_);
    const auto found = sockets_.find(fd);
    return found != sockets_.end() && found->second.IsOpen();
  }

 private:
  std::mutex mutex_;
  std::unordered_map<int, WeakSocket> sockets_;
};

// A message that lacks less than the limit is left to the library's own check.
void RefuseOversizedRequest(grpc_chttp2_transport* transport, grpc_chttp2_stream* stream) {
  int64_t missing_bytes = 0;
  grpc_deframe_unprocessed_incoming_frames(stream, &missing_bytes, nullptr, nullptr);
  if (missing_bytes <= kMaxRequestBytes) return;
  // A transport begins with its base.
  grpc_endpoint* const endpoint =
      grpc_transport_get_endpoint(reinterpret_cast<grpc_transport*>(transport));
  if (!LimitedSockets::OfProcess().Has(grpc_endpoint_get_fd(endpoint))) return;
  grpc_chttp2_cancel_stream(transport, stream,
                            absl::ResourceExhaustedError(fmt::format(
                                "a request is larger than max ({} bytes)", kMaxRequestBytes)));
}

}  // namespace

void LimitRequestSize(int fd) { LimitedSockets::OfProcess().Add(fd); }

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
