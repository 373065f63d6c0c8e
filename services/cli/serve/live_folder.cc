#include "services/cli/serve/live_folder.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "services/cluster/reload/world_changes.h"
#include "services/content/loader.h"
#include "services/content/yaml/folder.h"
#include "services/logging/log.h"

namespace umwelt::cli {
namespace {

namespace fs = std::filesystem;

// For each reload. The response has all the problems.
constexpr int kMaxProblemsLogged = 20;

std::string TextOfChanges(const v1::ReloadResponse::Changes& changes) {
  std::vector<std::string> counts;
  for (const auto& [count, word] : {std::pair(changes.added(), "added"),
                                    {changes.changed(), "changed"},
                                    {changes.removed(), "removed"}}) {
    if (count > 0) counts.push_back(fmt::format("{} {}", count, word));
  }
  return fmt::format("  {}: {}\n", changes.sort(), fmt::join(counts, ", "));
}

void LogReload(const absl::StatusOr<v1::ReloadResponse>& response) {
  if (!response.ok()) {
    return log::Warning("reload refused", {{"cause", std::string(response.status().message())}});
  }
  for (int i = 0; i < std::min(response->problems_size(), kMaxProblemsLogged); ++i) {
    const v1::Problem& problem = response->problems(i);
    log::Warning(
        "reload refused",
        {{"file", problem.file()}, {"line", problem.line()}, {"cause", problem.message()}});
  }
  for (const std::string& why : response->absent()) {
    log::Warning("node missed a reload", {{"cause", why}});
  }
  if (response->changed()) {
    log::Info("reloaded", {{"revision", response->revision()}, {"pause_ms", response->pause_ms()}});
  }
}

}  // namespace

uint64_t Fingerprint(const fs::path& folder) {
  content::Problems found_on_loading;
  const content::FolderListing listing = content::ListFolder(folder, found_on_loading);
  uint64_t sum = 0;
  for (const auto* paths : {&listing.yaml, &listing.scripts, &listing.stray_scripts, &listing.maps,
                            &listing.pictures, &listing.misnamed}) {
    for (const fs::path& path : *paths) {
      std::error_code vanished;
      sum += Mix(Mix(StableHash(path.native()), fs::file_size(path, vanished)),
                 fs::last_write_time(path, vanished).time_since_epoch().count());
    }
  }
  return sum;
}

std::string TextOfReload(const v1::ReloadResponse& response, bool dry_run) {
  std::string text;
  if (const int count = response.problems_size(); count > 0) {
    for (const v1::Problem& problem : response.problems()) text += Describe(problem) + '\n';
    return text + fmt::format("{} problem{}. The world goes on with revision {}.\n", count,
                              count == 1 ? "" : "s", response.revision());
  }
  if (!response.changed()) {
    return fmt::format("The world runs these files already, as revision {}.\n",
                       response.revision());
  }
  text = dry_run ? fmt::format("These files could replace revision {}. Nothing has been changed.\n",
                               response.revision())
                 : fmt::format("Revision {} is running, after a pause of {} ms.\n",
                               response.revision(), response.pause_ms());
  for (const auto& changes : response.changes()) text += TextOfChanges(changes);
  for (const std::string& note : response.resettled()) text += fmt::format("  {}\n", note);
  for (const std::string& why : response.absent()) {
    text += fmt::format("A node has to catch up by itself: {}\n", why);
  }
  return text;
}

LiveFolder::LiveFolder(WorldSource source, Node& node, Meter& meter)
    : source_(std::move(source)),
      node_(node),
      meter_(meter),
      compared_files_(source_.fingerprint),
      compared_revision_(node.revision()),
      seen_(source_.fingerprint),
      tried_(source_.fingerprint) {
  ticker_.Start("folder", kPollInterval, [this] {
    if (source_.watcher) Watch();
    Compare();
  });
}

absl::StatusOr<v1::ReloadResponse> LiveFolder::Reload(const v1::ReloadRequest& request) {
  const std::scoped_lock lock(mutex_);
  const uint64_t files = Fingerprint(source_.folder);
  LoadedWorld loaded = LoadWorld(source_.folder);
  absl::StatusOr<v1::ReloadResponse> response = v1::ReloadResponse();
  if (loaded.problems.empty()) {
    response = node_.reloader().Reload(std::move(loaded.world), request.dry_run());
  } else {
    response->set_revision(node_.revision());
    response->mutable_problems()->Assign(loaded.problems.begin(), loaded.problems.end());
  }
  if (request.dry_run()) return response;
  LogReload(response);
  if (!response.ok() || !loaded.problems.empty()) {
    meter_.Count(Counter::kReloadsRefused, 1);
    return response;
  }
  compared_files_ = files;
  compared_revision_ = response->revision();
  node_.reloader().NoteFiles(false);
  return response;
}

// A save may take several writes, and a checkout many files, so this waits until none changes.
void LiveFolder::Watch() {
  const uint64_t files = Fingerprint(source_.folder);
  if (std::exchange(seen_, files) != files || files == tried_) return;
  // The reload is retried once the store is available.
  if (!node_.CanSave()) return;
  tried_ = files;
  const absl::StatusOr<v1::ReloadResponse> response = Reload({});
  source_.watcher(
      response.ok() ? TextOfReload(*response, false)
                    : fmt::format("Not reloaded: {}\n", std::string(response.status().message())));
}

// Another node may have published different files. Restarting the whole cluster would undo that.
void LiveFolder::Compare() {
  const std::scoped_lock lock(mutex_);
  const uint32_t revision = node_.revision();
  if (revision == compared_revision_ && !node_.reloader().files_differ()) return;
  const uint64_t files = Fingerprint(source_.folder);
  if (revision == compared_revision_ && files == compared_files_) return;
  // Loading the files takes a core, so it waits until the shards have been loaded.
  if (node_.reloading()) return;
  compared_revision_ = revision;
  compared_files_ = files;
  LoadedWorld loaded = LoadWorld(source_.folder);
  const bool differ = !loaded.problems.empty() || !IsSameWorld(loaded.world, *node_.Content());
  if (differ && !node_.reloader().files_differ()) {
    log::Warning("world files differ",
                 {{"revision", revision},
                  {"remedy", "give this node the files that were reloaded on another"}});
  }
  node_.reloader().NoteFiles(differ);
}

}  // namespace umwelt::cli
