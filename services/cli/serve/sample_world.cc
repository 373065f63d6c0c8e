#include "services/cli/serve/sample_world.h"

#include <filesystem>

#include <fmt/format.h>

#include "services/system/state_folder.h"

namespace umwelt::cli {

absl::Status ChooseSampleWorld(std::string& folder, std::string& store) {
  std::error_code error;
  const std::filesystem::path binary = std::filesystem::read_symlink("/proc/self/exe", error);
  folder = (binary.parent_path() / UMWELT_SAMPLE_WORLD).lexically_normal();
  if (!std::filesystem::is_directory(folder, error)) {
    return absl::NotFoundError(fmt::format(
        "the sample world is not installed in {}; name a world's folder: umwelt serve WORLD",
        folder));
  }
  const std::optional<std::filesystem::path> state = StateFolder();
  if (!store.empty() || !state) return absl::OkStatus();
  std::filesystem::create_directories(*state, error);
  if (error) {
    return absl::UnavailableError(
        fmt::format("cannot make {} for the store: {}; name a file with --store", state->string(),
                    error.message()));
  }
  store = *state / "sample.db";
  return absl::OkStatus();
}

}  // namespace umwelt::cli
