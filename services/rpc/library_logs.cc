#include "services/rpc/library_logs.h"

#include <mutex>
#include <string>
#include <string_view>

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include "services/logging/log.h"

namespace umwelt {
namespace {

void LogFromGrpc(gpr_log_func_args* line) {
  const std::string_view file = line->file;
  const std::string_view message = line->message;
  // A failed handshake, a malformed HTTP/2 frame, a compressed request or a connection that is
  // reset as it is accepted is the other end's fault.
  const bool caused_by_peer = file.find("/tsi/") != std::string_view::npos ||
                              file.find("/chttp2/transport/") != std::string_view::npos ||
                              message.starts_with("Compression algorithm") ||
                              message.starts_with("Failed getpeername");
  log::Level level = log::Level::kDebug;
  if (line->severity == GPR_LOG_SEVERITY_ERROR && !caused_by_peer) level = log::Level::kWarning;
  if (message.starts_with("assertion failed")) level = log::Level::kError;
  log::Write(level, "grpc", {{"message", message}, {"file", file}, {"line", line->line}});
  // gRPC is about to abort.
  if (level == log::Level::kError) log::Flush();
}

// Apart from fatal errors, protobuf logs only parse failures, which its caller also learns of.
void LogFromProtobuf(google::protobuf::LogLevel level, const char* file, int line,
                     const std::string& message) {
  log::Write(level == google::protobuf::LOGLEVEL_FATAL ? log::Level::kError : log::Level::kDebug,
             "protobuf", {{"message", message}, {"file", file}, {"line", line}});
  if (level == google::protobuf::LOGLEVEL_FATAL) log::Flush();
}

}  // namespace

void RouteLibraryLogs() {
  static std::once_flag routed;
  std::call_once(routed, [] {
    gpr_set_log_function(LogFromGrpc);
    google::protobuf::SetLogHandler(LogFromProtobuf);
  });
}

}  // namespace umwelt
