#include "services/content/tiled/spawns.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "services/content/definitions/built_in.h"
#include "services/content/definitions/definitions.h"
#include "services/content/files/embedded.h"
#include "services/content/importing/slug.h"
#include "services/content/tiled/site_writer.h"
#include "services/content/yaml/quantity.h"

namespace umwelt::tiled {
namespace {

// The kind in spawned.yaml.
constexpr const char* kParentKind = "spawned";
// These three are within what a population's entry allows.
constexpr int kMaxInSpawn = 10'000;
constexpr double kMinRespawnSeconds = 1;
constexpr double kMaxRespawnSeconds = 365.0 * 86400;

// "CaveSnake" gives "Cave Snake".
std::string SplitCamelCase(std::string_view name) {
  std::string words;
  for (const char c : name) {
    if (absl::ascii_isupper(c) && !words.empty() && absl::ascii_islower(words.back())) words += ' ';
    words += c;
  }
  return words;
}

bool IsTakenKind(const std::string& key) {
  content::Problems none;
  return key == kParentKind || content::BuiltInSection("kinds", none).Find(key) ||
         content::BuiltInSection("extras", none).Find(key);
}

}  // namespace

Yaml SpawnWriter::WritePopulation(Site& site) {
  Yaml population = Yaml::List();
  for (const DrawnObject& spawn : site.spawns) {
    const Label& label = spawn.label;
    ReportUnread(label,
                 {names_.creature.In(label), names_.count.In(label), names_.respawn.In(label),
                  names_.respawn_ms.In(label)},
                 "spawns", warnings_);
    const int count = CountOf(label);
    if (count == 0) continue;
    Yaml entry = Yaml::Map(Yaml::Layout::kCompact).Set("kind", KindOf(label));
    if (count > 1) entry.Set("count", std::to_string(count));
    Locate(spawn, site, entry);
    population.Add(std::move(entry.Set("respawn", RespawnOf(label))));
    creatures_ += count;
  }
  return population;
}

std::string SpawnWriter::WriteKinds() const {
  Yaml kinds = Yaml::Map();
  for (const auto& [key, noun] : nouns_) {
    kinds.Set(key, Yaml::Map(Yaml::Layout::kCompact).Set("is", kParentKind).Set("noun", noun));
  }
  // They go on under the `kinds` that the embedded file begins.
  const std::string text = Yaml::Map().Set("kinds", std::move(kinds)).Write();
  return fmt::format("{}{}", content::EmbeddedFiles().at("tiled/spawned.yaml"),
                     text.substr(text.find('\n')));
}

std::string SpawnWriter::KindOf(const Label& spawn) {
  const CustomProperty* property = names_.creature.In(spawn);
  std::string name = property == nullptr ? "" : property->value;
  if (name.empty()) name = spawn.name;
  if (name.empty() && !names_.spawn.Match(spawn.type)) name = spawn.type;
  const std::string slug = Slug(SplitCamelCase(name), "creature");
  const bool taken = IsTakenKind(slug);
  const std::string key = taken ? slug + "-mob" : slug;
  return nouns_.emplace(key, taken ? content::WordsOfKey(slug) : "").first->first;
}

int SpawnWriter::CountOf(const Label& spawn) const {
  const CustomProperty* property = names_.count.In(spawn);
  if (property == nullptr) return 1;
  const double count = ParseNumber(property->value).value_or(-1);
  if (count < 0 || count > kMaxInSpawn || count != std::floor(count)) {
    throw MapError(spawn.source,
                   fmt::format("the spawn's {} is {}", content::Quote(property->name),
                               content::Quote(property->value)),
                   fmt::format("Make it a whole number, up to {}.", kMaxInSpawn));
  }
  if (count == 0) warnings_.Count(spawn.source, "spawns of no creatures are left out");
  return static_cast<int>(count);
}

std::string SpawnWriter::RespawnOf(const Label& spawn) const {
  std::optional<double> seconds;
  if (const CustomProperty* duration = names_.respawn.In(spawn)) {
    seconds = content::ParseQuantity(duration->value, Dimension::kDuration).value;
  } else if (const CustomProperty* millis = names_.respawn_ms.In(spawn)) {
    seconds = ParseNumber(millis->value);
    if (seconds) *seconds /= 1000;
  } else {
    return "";
  }
  if (!seconds || *seconds < 0) {
    warnings_.Count(spawn.source, "times to respawn that cannot be read are left out");
    return "";
  }
  return content::FormatQuantity(std::clamp(*seconds, kMinRespawnSeconds, kMaxRespawnSeconds),
                                 Dimension::kDuration);
}

void SpawnWriter::Locate(const DrawnObject& spawn, Site& site, Yaml& entry) const {
  if (spawn.sizeless) return;
  const std::vector<CellRun> cells = site.CellsOf(spawn);
  const bool free = site.walkable.Overlaps(cells);
  if (free && spawn.figure.points.size() > 1) {
    entry.Set("area", WriteArea(spawn.figure, cells, cell_side_, site));
    return;
  }
  if (!free)
    warnings_.Count(spawn.label.source, "spawns with no free cell move to the nearest one");
  entry.Set("at", WriteCell(site.walkable.NearestTo(CellUnder(spawn.figure.Centre()))));
}

}  // namespace umwelt::tiled
