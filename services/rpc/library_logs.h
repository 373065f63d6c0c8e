// gRPC and protobuf write to standard error in formats of their own.
#pragma once

namespace umwelt {

// Sends their lines through our log instead. Those that any client can cause are debug lines.
void RouteLibraryLogs();

}  // namespace umwelt
