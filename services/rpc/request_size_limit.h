// Refuses an oversized request by its length prefix, before it has been received.
#pragma once

namespace umwelt {

// For a connection that gRPC is about to be given. A call on it that begins a message of over
// kMaxRequestBytes ends with RESOURCE_EXHAUSTED. The connection's other calls go on.
void LimitRequestSize(int fd);

}  // namespace umwelt
