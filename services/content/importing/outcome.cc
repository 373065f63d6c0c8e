#include "services/content/importing/outcome.h"

#include <fmt/format.h>

#include "services/content/files/destination.h"
#include "services/content/loader.h"

namespace umwelt {

void WriteImport(const std::filesystem::path& source, const std::filesystem::path& destination,
                 const std::map<std::filesystem::path, std::string>& files,
                 const std::vector<std::filesystem::path>& notices, content::Problems& problems) {
  content::Destination folder(destination, problems);
  for (const auto& [name, text] : files) folder.Write(name, text);
  for (const std::filesystem::path& file : notices) folder.Copy(file);
  if (problems.count() > 0) return;
  // The source may exceed a limit of world files, such as the length of a text.
  for (const v1::Problem& problem : LoadWorld(folder.staging()).problems) {
    problems.Add(
        {source.native()},
        fmt::format("the converted world would not load: in {}, {}",
                    std::filesystem::path(problem.file()).filename().native(), problem.message()),
        problem.remedy());
  }
  if (problems.count() == 0) folder.Commit();
}

}  // namespace umwelt
