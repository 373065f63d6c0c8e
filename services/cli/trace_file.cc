#include "services/cli/trace_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "services/cli/json.h"
#include "services/metrics/log.h"

namespace umwelt::cli {

absl::StatusOr<std::unique_ptr<TraceFile>> TraceFile::Open(const std::string& name,
                                                           DialogFeed& feed) {
  std::unique_ptr<TraceFile> file(new TraceFile(name, feed));
  if (absl::Status status = file->Append(""); !status.ok()) return status;
  file->ticker_.Start(DialogFeed::kPollInterval, [self = file.get()] { self->CatchUp(); });
  return file;
}

TraceFile::~TraceFile() {
  ticker_.Stop();
  CatchUp();
}

absl::Status TraceFile::Append(const std::string& lines) const {
  std::ofstream file(name_, std::ios::app);
  if (file << lines << std::flush) return absl::OkStatus();
  return absl::UnavailableError(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

// The world goes on whether or not its trace can be written.
void TraceFile::CatchUp() {
  v1::TraceResponse news;
  TakeBatch(feed_.Poll(poll_), poll_, news);
  if (news.traces().empty()) return;
  std::string lines;
  for (const v1::DialogTrace& trace : news.traces()) lines += JsonOf(trace) + '\n';
  const absl::Status status = Append(lines);
  if (!std::exchange(failing_, !status.ok()) && failing_)
    log::Error("dialog is going untraced", {{"cause", std::string(status.message())}});
}

}  // namespace umwelt::cli
