// Appends what a node's creatures make of dialog to a file, as JSON Lines.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/dialog_feed.h"
#include "services/cluster/ticker.h"

namespace umwelt::cli {

// The file is opened afresh for each write, so it can be rotated by renaming it.
class TraceFile {
 public:
  // The feed must outlive it.
  static absl::StatusOr<std::unique_ptr<TraceFile>> Open(const std::string& name, DialogFeed& feed);
  // Writes what is left.
  ~TraceFile();

 private:
  TraceFile(std::string name, DialogFeed& feed) : name_(std::move(name)), feed_(feed) {}

  absl::Status Append(const std::string& lines) const;
  void CatchUp();

  const std::string name_;
  DialogFeed& feed_;
  v1::TracePoll poll_;
  bool failing_ = false;
  Ticker ticker_;
};

}  // namespace umwelt::cli
