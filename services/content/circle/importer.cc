#include "services/content/circle/importer.h"

#include <limits>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "services/content/circle/source/prose.h"
#include "services/content/circle/source/source_folder.h"
#include "services/content/circle/unsupported.h"
#include "services/content/circle/world_mapping.h"
#include "services/content/files/text_file.h"
#include "services/content/importing/outcome.h"

namespace umwelt::circle {
namespace {

// The Temple of Midgaard.
constexpr int kDefaultStart = 3001;

int ChooseStart(const CircleImport& request, const Records& records, content::Problems& problems,
                Warnings& warnings) {
  const int wanted = request.start.value_or(kDefaultStart);
  if (records.rooms.contains(wanted)) return wanted;
  const Room& first = records.rooms.begin()->second;
  if (request.start) {
    problems.Add({request.source.native()}, fmt::format("there is no room {} to start in", wanted),
                 fmt::format("Give --start a room's number, such as {}.", first.number));
  } else {
    warnings.Add(first.source,
                 fmt::format("there is no room {}, so players start in {}", wanted, first.number),
                 "Choose another with --start, or in world.yaml.");
  }
  return first.number;
}

v1::ImportReport Convert(const CircleImport& request, content::Problems& problems) {
  Warnings warnings;
  SourceFolder source;
  Records& records = source.records;
  if (!content::IsKnownEncoding(request.encoding)) {
    problems.Add({request.source.native()},
                 fmt::format("there is no encoding {}", content::Quote(request.encoding)),
                 "Give --encoding a name such as WINDOWS-1252, KOI8-R or GBK.");
    return {};
  }
  ReadSourceFolder(request.source, request.encoding, source, problems, warnings);
  if (problems.count() > 0) return {};
  const int start = ChooseStart(request, records, problems, warnings);
  if (problems.count() > 0) return {};
  if (records.zones.empty()) records.zones[0].top = std::numeric_limits<int>::max();

  RemoveColours(records, warnings);
  ReportUnsupported(records, warnings);
  std::vector<std::string> notices;
  notices.reserve(source.notices.size());
  for (const std::filesystem::path& file : source.notices) notices.push_back(file.filename());
  MappedWorld world = MapWorld(records, start, notices, warnings);

  WriteImport(request.source, request.destination, world.files, source.notices, problems);
  if (problems.count() > 0) return {};

  for (v1::Problem& warning : warnings.List()) *world.counts.add_warnings() = std::move(warning);
  return std::move(world.counts);
}

}  // namespace
}  // namespace umwelt::circle

namespace umwelt {

ImportOutcome ImportCircle(const CircleImport& request) {
  content::Problems problems;
  v1::ImportReport report = circle::Convert(request, problems);
  return {std::move(report), problems.List()};
}

}  // namespace umwelt
