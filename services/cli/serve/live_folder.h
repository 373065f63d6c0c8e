// Reloads a running node's world from its folder, and notices when the files change.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "services/cluster/node.h"
#include "services/system/ticker.h"

namespace umwelt::cli {

// Changes with the name, the size or the time of any world file, script or map under `folder`.
uint64_t Fingerprint(const std::filesystem::path& folder);

// What a builder is told of a reload, whether or not it was made.
std::string TextOfReload(const v1::ReloadResponse& response, bool dry_run);

struct WorldSource {
  std::string folder;
  // Taken before the node's files were read.
  uint64_t fingerprint = 0;
  // If set, every save causes a reload, and this callback gets the report.
  std::function<void(const std::string&)> watcher;
};

// It polls, since change notifications do not cross a network mount, or reach a container from
// every host. Safe to call from any thread.
class LiveFolder {
 public:
  static constexpr Millis kPollInterval{250};

  LiveFolder(WorldSource source, Node& node, Meter& meter);

  // See Admin.Reload. It blocks.
  absl::StatusOr<v1::ReloadResponse> Reload(const v1::ReloadRequest& request);
  // Waits for a reload that a save has begun, and begins no other.
  void StopWatching() { ticker_.Stop(); }

 private:
  void Watch();
  void Compare();

  const WorldSource source_;
  Node& node_;
  Meter& meter_;

  // Held while the files are read and used, so that the last to be read are the last published.
  std::mutex mutex_;
  // The fingerprint and the revision at the last comparison of the files with the running world.
  uint64_t compared_files_;
  uint32_t compared_revision_;

  // Fingerprints, used only by the ticker's thread.
  uint64_t seen_;
  uint64_t tried_;
  Ticker ticker_;
};

}  // namespace umwelt::cli
