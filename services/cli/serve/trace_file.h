// Appends what a node's creatures make of dialog to a file, as JSON Lines.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <absl/status/statusor.h>

#include "services/cluster/shards/dialog_feed.h"
#include "services/logging/queued_writer.h"
#include "services/system/ticker.h"

namespace umwelt::cli {

// The file can be rotated by renaming it. It may be a pipe: lines that are not read in time are
// dropped and counted.
class TraceFile {
 public:
  // The feed must outlive it.
  static absl::StatusOr<std::unique_ptr<TraceFile>> Open(const std::string& name, DialogFeed& feed);
  // Writes what is left.
  ~TraceFile();

 private:
  TraceFile(QueuedWriter::Sink sink, DialogFeed& feed) : feed_(feed), writer_(std::move(sink)) {}

  void CatchUp();

  DialogFeed& feed_;
  v1::TracePoll poll_;
  QueuedWriter writer_;
  uint64_t counted_drops_ = 0;
  Ticker ticker_;
};

}  // namespace umwelt::cli
