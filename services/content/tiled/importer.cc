#include "services/content/tiled/importer.h"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "services/content/ground_keys.h"
#include "services/content/tiled/atlas.h"
#include "services/content/tiled/world_writer.h"
#include "services/content/yaml/quantity.h"

namespace umwelt::tiled {
namespace {

double ReadCellSide(const TiledImport& request) {
  const std::optional<double> side = content::ParseQuantity(request.cell, Dimension::kLength).value;
  if (side && *side >= content::kCellSide.min && *side <= content::kCellSide.max) return *side;
  throw MapError({request.source.native()},
                 fmt::format("{} cannot be the side of a cell", content::Quote(request.cell)),
                 fmt::format("Give --cell a length from {} m to {} m.", content::kCellSide.min,
                             content::kCellSide.max));
}

v1::ImportReport Convert(const TiledImport& request, content::Problems& problems) {
  const double cell_side = ReadCellSide(request);
  Warnings warnings;
  Atlas atlas(request, problems, warnings);
  if (problems.count() > 0) return {};
  WrittenWorld world = WriteWorld(request, cell_side, atlas, warnings);
  WriteImport(request.source, request.destination, world.files, atlas.notices(), problems);
  if (problems.count() > 0) return {};
  for (v1::Problem& warning : warnings.List()) *world.counts.add_warnings() = std::move(warning);
  return std::move(world.counts);
}

}  // namespace
}  // namespace umwelt::tiled

namespace umwelt {

ImportOutcome ImportTiled(const TiledImport& request) {
  content::Problems problems;
  try {
    v1::ImportReport report = tiled::Convert(request, problems);
    return {std::move(report), problems.List()};
  } catch (const tiled::MapError& error) {
    return {{}, {error.problem()}};
  }
}

}  // namespace umwelt
