#include "services/cli/serve/trace_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "services/logging/log.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

// Appends to the file that has this name now, so that it can be rotated.
class AppendedFile {
 public:
  explicit AppendedFile(std::string name) : name_(std::move(name)) {}
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile() { Close(); }

  // A named pipe with no reader yet is not an error.
  absl::Status Check() { return Open() || errno == ENXIO ? absl::OkStatus() : LastError(); }

  // Logs the first of a run of failures.
  bool Append(std::string_view text) {
    const bool written = Open() && WriteAll(descriptor_, text);
    if (!std::exchange(failing_, !written) && failing_) {
      log::Error("dialog is going untraced", {{"cause", std::string(LastError().message())}});
    }
    return written;
  }

 private:
  // The file is reopened only if it has been replaced, since closing a pipe would end its reader.
  bool Open() {
    struct stat named{};
    struct stat held{};
    if (descriptor_ >= 0 && stat(name_.c_str(), &named) == 0 && fstat(descriptor_, &held) == 0 &&
        named.st_dev == held.st_dev && named.st_ino == held.st_ino) {
      return true;
    }
    Close();
    descriptor_ = open(name_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0666);
    return descriptor_ >= 0;
  }

  void Close() {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  }

  absl::Status LastError() const {
    return absl::UnavailableError(
        fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
  }

  const std::string name_;
  int descriptor_ = -1;
  bool failing_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TraceFile>> TraceFile::Open(const std::string& name,
                                                           DialogFeed& feed) {
  const auto file = std::make_shared<AppendedFile>(name);
  if (absl::Status status = file->Check(); !status.ok()) return status;
  std::unique_ptr<TraceFile> trace(
      new TraceFile([file](std::string_view line) { return file->Append(line); }, feed));
  trace->ticker_.Start("trace", DialogFeed::kPollInterval,
                       [self = trace.get()] { self->CatchUp(); });
  return trace;
}

TraceFile::~TraceFile() {
  ticker_.Stop();
  CatchUp();
}

void TraceFile::CatchUp() {
  v1::TraceResponse news;
  TakeBatch(feed_.Poll(poll_), poll_, news);
  for (const v1::DialogTrace& trace : news.traces()) writer_.Write(JsonOf(trace) + '\n');
  const uint64_t drops = writer_.dropped();
  feed_.CountDropped(drops - std::exchange(counted_drops_, drops));
}

}  // namespace umwelt::cli
