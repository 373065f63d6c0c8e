#include "services/content/loader.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/core/defaults.h"
#include "actors/rules/core/ids.h"
#include "services/content/definitions/built_in.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/definitions.h"
#include "services/content/definitions/perception_keys.h"
#include "services/content/definitions/scripts.h"
#include "services/content/hosted.h"
#include "services/content/kinds.h"
#include "services/content/landscapes.h"
#include "services/content/library.h"
#include "services/content/map_keys.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/ecology.h"
#include "services/content/mind/mentality.h"
#include "services/content/mind/topics.h"
#include "services/content/pictures.h"
#include "services/content/places.h"
#include "services/content/playable.h"
#include "services/content/population.h"
#include "services/content/removed_definitions.h"
#include "services/content/settings.h"
#include "services/content/terrains.h"

namespace umwelt::content {
namespace {

constexpr double kDefaultNearMetres = 10;
constexpr double kDefaultFalloff = 2;
constexpr NumberRange kFalloff{Dimension::kNumber, 0, 10};
constexpr size_t kMaxIdBytes = 64;
constexpr size_t kMaxRegions = (size_t{1} << kShardBits) - 1;

// Error messages print the id for the operator to copy, so it must need no quotes.
std::string ReadWorldId(const YamlValue& value) {
  std::string id = value.Name();
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-'; };
  if (id.size() > kMaxIdBytes || id.starts_with('-') || !std::ranges::all_of(id, plain)) {
    value.Report(fmt::format("{} cannot be a world's id", Quote(id)),
                 fmt::format("Use up to {} of A to Z, a to z and 0 to 9, with hyphens between.",
                             kMaxIdBytes));
  }
  return id;
}

void TuneMedium(const YamlValue& definition, v1::Medium& medium) {
  FieldReader fields(definition);
  if (const auto v = fields.Get("near", "Within this distance, nothing is lost."))
    medium.set_near(v->Number(kDistance));
  if (const auto v = fields.Get("falloff", "The power of the distance beyond that."))
    medium.set_falloff(v->Number(kFalloff));
  if (const auto v = fields.Get("contact", "It is perceived only by contact."))
    medium.set_contact(v->Bool());
}

const YamlNode* FindChild(const YamlNode& map, std::string_view key) {
  const auto found = std::ranges::find(map.children, key, &YamlNode::key);
  return found == map.children.end() ? nullptr : &*found;
}

// The file with the keys for the whole world: world.yaml, or any other that has `format`.
const WorldFile* FindMainFile(const std::vector<WorldFile>& files) {
  const auto score = [](const WorldFile& file) {
    return 2 * int{FindChild(file.root, "format") != nullptr} + int{file.path.stem() == "world"};
  };
  const auto best = std::ranges::max_element(files, {}, score);
  return score(*best) > 0 ? &*best : nullptr;
}

// Indexes every file's definitions first, so that any may refer to any other, and then reads them.
class WorldReader {
 public:
  WorldReader(v1::World& world, const WorldScripts& scripts, const FolderListing& listing,
              Problems& problems)
      : world_(world), problems_(problems), definitions_{scripts, CanonicalMapFiles(listing)} {}

  void Read(const std::filesystem::path& folder, const std::vector<WorldFile>& files) {
    main_file_ = FindMainFile(files);
    if (!ReadFormat(folder)) return;
    world_.set_name("Umwelt");
    *world_.mutable_settings() = DefaultSettings();
    AddColourConfusion(world_);
    for (DefinitionIndex* index : SharedSections()) {
      for (const YamlValue& definition : BuiltIn(index->section()).Entries())
        index->Add(definition);
    }
    for (const YamlValue& extra : BuiltIn("extras").Entries()) definitions_.kinds.Add(extra);
    for (const WorldFile& file : files) IndexFile(file);

    definitions_.scripts.CheckNames(definitions_);
    ReadMedia();
    ReadMinds();
    Kinds kinds(definitions_, problems_);
    Populator::CheckKinds(kinds, problems_);
    Populator populator(kinds, problems_);
    const TerrainTable terrains(definitions_);
    const FloorPlans floors =
        ReadPlaces(definitions_, terrains, region_of_place_, populator, world_);
    terrains.WriteTo(world_);
    populator.CheckChannels(world_);
    CheckSomethingIsPlayable();
    if (playable_) ReadPlayables(*playable_, definitions_, floors, kinds, populator, world_);
    if (removed_) ReadRemoved(*removed_, definitions_, kinds, *world_.mutable_removed());
    kinds.WriteTo(world_);
    ReadRelationships(relationships_, definitions_, world_);
    if (problems_.count() == 0) {
      for (auto& [kind, message, remedy] : FindEcologyFaults(world_))
        warnings_.Add(kinds.all().at(kind).source, std::move(message), std::move(remedy));
    }
    SetExitEntrances(world_);
    WriteRegions();
    AddHosted(definitions_, instanced_, world_);
    ReadLandscapes(definitions_, terrains, world_);
    if (world_.regions_size() > static_cast<int>(kMaxRegions)) {
      problems_.Add({folder.native()}, fmt::format("there are more than {} regions", kMaxRegions),
                    "Let several files share a `region`.");
    }
  }

  const Problems& warnings() const { return warnings_; }

  int CountWrittenKinds() const {
    return static_cast<int>(std::ranges::count_if(definitions_.kinds.all(), [&](const auto& entry) {
      return entry.second.source().file != kBuiltInFile && !BuiltIn("kinds").Find(entry.first);
    }));
  }

 private:
  std::array<DefinitionIndex*, 11> SharedSections() {
    return {&definitions_.materials,  &definitions_.kinds,         &definitions_.influences,
            &definitions_.media,      &definitions_.doors,         &definitions_.topics,
            &definitions_.conditions, &definitions_.opportunities, &definitions_.interactions,
            &definitions_.terrains,   &definitions_.landscapes};
  }

  YamlValue BuiltIn(std::string_view section) const { return BuiltInSection(section, problems_); }

  // Returns false for a newer format, where any further problems would be noise.
  bool ReadFormat(const std::filesystem::path& folder) {
    const YamlNode* node = main_file_ == nullptr ? nullptr : FindChild(main_file_->root, "format");
    if (node == nullptr) {
      if (problems_.MayHaveSkipped("format")) return true;
      if (main_file_ == nullptr) {
        problems_.Add({folder.native()}, "the folder has no world.yaml",
                      "Add one with `format: 1`, a `name` and `playable`.");
      } else {
        problems_.Add({main_file_->path.native(), 1}, "\"format\" is missing",
                      fmt::format("Begin the file with `format: {}`.", kWorldFormat));
      }
      return true;
    }
    const YamlValue format(*node, main_file_->path.native(), problems_);
    const int number = format.Count(1, 1'000'000);
    world_.set_format(number);
    if (number <= kWorldFormat) return true;
    format.Report(fmt::format("format {} is newer than this Umwelt, which reads format {}", number,
                              kWorldFormat),
                  "Upgrade Umwelt.");
    return false;
  }

  void IndexFile(const WorldFile& file) {
    const YamlValue root(file.root, file.path.native(), problems_);
    FieldReader fields(root);
    std::set<const YamlNode*> indexed;
    for (DefinitionIndex* index : SharedSections()) {
      const auto section = fields.Get(index->section(), index->help());
      if (!section) continue;
      indexed.insert(&section->node());
      for (const YamlValue& definition : section->Entries()) index->Add(definition);
    }
    const auto region = fields.Get("region", "The shard of this file's Places.");
    const auto places = fields.Get(definitions_.places.section(), definitions_.places.help());
    if (region || places) {
      const std::string key = ReadRegion(region, file, root);
      for (const YamlValue& place : EntriesOf(places)) {
        if (definitions_.places.Add(place)) region_of_place_[place.key()] = key;
      }
    }
    if (places) indexed.insert(&places->node());
    if (const auto v = fields.Get("relationships", "How kinds begin by feeling for each other."))
      relationships_.push_back(*v);
    ReadWorldKeys(fields, file);

    // Definitions under a misspelt `places`, or in a list, must not also be reported as unknown.
    for (const YamlNode& section : file.root.children) {
      const bool is_list = indexed.contains(&section) && section.type == YamlNode::Type::kList;
      if (is_list || !fields.Asked(section.key)) SkipKeys(section);
    }
  }

  void SkipKeys(const YamlNode& node) {
    problems_.Skip(node.key);
    for (const YamlNode& child : node.children) SkipKeys(child);
  }

  void ReadWorldKeys(FieldReader& fields, const WorldFile& file) {
    const auto field = [&](std::string_view key,
                           std::string_view help) -> std::optional<YamlValue> {
      const auto value = fields.Get(key, help);
      if (!value || &file == main_file_) return value;
      value->Report(
          fmt::format("{} is for the whole world, and only one file may have it", Quote(key)),
          fmt::format("Keep it in {}. A region's name and credits go under `region`.",
                      main_file_ == nullptr ? "world.yaml" : main_file_->path.native()));
      problems_.Skip(key);
      return std::nullopt;
    };
    field("format", "The version of this format. Only in world.yaml.");
    field("library", "Modules of the Lua library, or `all`. Only in world.yaml.");
    if (const auto v =
            field("id", "Keeps other games out of this world's store. Only in world.yaml."))
      world_.set_id(ReadWorldId(*v));
    if (const auto v = field("name", "The world's name. Only in world.yaml."))
      world_.set_name(v->Name());
    if (const auto v = field("credits", "Who made the world. Only in world.yaml."))
      world_.set_credits(v->Prose());
    if (const auto v = field("settings", "Only in world.yaml."))
      ReadSettings(*v, *world_.mutable_settings());
    if (const auto v = field("actions", "By verb, the least reception for each part of an action."))
      ReadActionMinima(*v, definitions_, world_);
    if (const auto v = field("confusions", "By property, values that are mistaken."))
      ReadConfusions(*v, world_);
    if (const auto v = field("playable", "What players can be. The first is the default."))
      playable_ = v;
    if (const auto v =
            field("removed", "What becomes of stored entities whose Place or kind is gone."))
      removed_ = v;
  }

  std::string ReadRegion(const std::optional<YamlValue>& value, const WorldFile& file,
                         const YamlValue& root) {
    std::string key = file.path.stem();
    std::optional<YamlValue> name;
    std::optional<YamlValue> credits;
    std::optional<YamlValue> instanced;
    if (value && value->IsMap()) {
      FieldReader fields(*value);
      if (const auto v = fields.Get("key", "By default the file's name.")) key = v->Name();
      name = fields.Get("name", "By default the key as a title.");
      credits = fields.Get("credits", "Who made it.");
      instanced = fields.Get("instanced", "It runs only as copies, which scripts open.");
    } else if (value) {
      key = value->Name();
    }
    if (key.empty() || !CheckKey(key, value.value_or(root))) key = "region";

    const auto agree = [&](const YamlValue& written, const std::string& text, std::string& kept) {
      if (kept.empty()) kept = text;
      if (kept == text) return;
      written.Report(fmt::format("another file gives the region {} another {}", Quote(key),
                                 Quote(written.key())),
                     "Write it in one of the region's files only.");
    };
    if (instanced && !instanced_.try_emplace(key, *instanced).second)
      instanced->Report(fmt::format("another file makes the region {} instanced", Quote(key)),
                        "Write it in one of the region's files only.");
    v1::Region& region = regions_[key];
    if (name) agree(*name, name->Text(), *region.mutable_name());
    if (credits) agree(*credits, credits->Prose(), *region.mutable_credits());
    return key;
  }

  void WriteRegions() {
    for (const auto& [key, value] : instanced_)
      *regions_.at(key).mutable_instanced() = ReadInstancing(value, definitions_);
    std::set<std::string> keys;
    for (const auto& [place, region] : region_of_place_) keys.insert(region);
    for (const std::string& key : keys) {
      v1::Region& region = *world_.add_regions() = regions_.at(key);
      region.set_key(key);
      if (region.name().empty()) region.set_name(TitleOfKey(key));
    }
  }

  void ReadMedia() {
    for (const auto& [key, definition] : definitions_.media.all()) {
      v1::Medium& medium = *world_.add_media();
      medium.set_key(key);
      medium.set_near(kDefaultNearMetres);
      medium.set_falloff(kDefaultFalloff);
      if (const auto built_in = BuiltIn("media").Find(key)) TuneMedium(*built_in, medium);
      TuneMedium(definition, medium);
    }
  }

  // Conditions and opportunities are expanded wherever they are used, and only checked here.
  void ReadMinds() {
    for (const v1::Topic& deed : BuiltInDeeds()) {
      if (definitions_.topics.all().contains(deed.key())) continue;
      definitions_.topics.Imply(deed.key());
      definitions_.known_topics.emplace(deed.key(), KnownTopic{deed, Choices()});
    }
    for (const auto& [key, each] : definitions_.topics.all()) {
      const v1::Topic& topic = *world_.add_topics() = ReadTopic(each, definitions_);
      const std::vector<std::string_view> values(topic.values().begin(), topic.values().end());
      definitions_.known_topics.emplace(key, KnownTopic{topic, Choices(values)});
    }
    for (const auto& [key, each] : definitions_.interactions.all())
      *world_.add_interactions() = ReadInteraction(each, definitions_);
    for (const auto& [key, each] : definitions_.conditions.all()) ReadCondition(each, definitions_);
    for (const auto& [key, each] : definitions_.opportunities.all())
      ReadOpportunity(each, definitions_);
  }

  void CheckSomethingIsPlayable() const {
    if (!ItemsOf(playable_).empty() || main_file_ == nullptr ||
        problems_.MayHaveSkipped("playable") || problems_.MayHaveSkipped("start")) {
      return;
    }
    problems_.Add(playable_ ? playable_->source() : SourceLocation{main_file_->path.native(), 1},
                  "the world has nothing that a player can be",
                  "Add `playable: [{kind: human, start: PLACE}]`.");
  }

  v1::World& world_;
  Problems& problems_;
  Problems warnings_;
  const WorldFile* main_file_ = nullptr;
  Definitions definitions_;
  std::map<std::string, v1::Region> regions_;
  std::map<std::string, std::string> region_of_place_;
  std::map<std::string, YamlValue> instanced_;
  std::optional<YamlValue> playable_;
  std::optional<YamlValue> removed_;
  std::vector<YamlValue> relationships_;
};

}  // namespace

LoadedWorld CompileWorld(const std::filesystem::path& folder, const FolderListing& listing,
                         const std::vector<WorldFile>& files, Problems& problems) {
  LoadedWorld loaded;
  const WorldFile* main = files.empty() ? nullptr : FindMainFile(files);
  if (const YamlNode* library = main != nullptr ? FindChild(main->root, "library") : nullptr)
    AddLibrary({*library, main->path.native(), problems}, loaded.world);
  const WorldScripts scripts(folder, listing, loaded.world, problems);
  WorldReader reader(loaded.world, scripts, listing, problems);
  if (!files.empty()) reader.Read(folder, files);
  ReadPictures(folder, listing.pictures, loaded.world, problems);
  loaded.written_kinds = reader.CountWrittenKinds();
  loaded.problems = problems.List();
  loaded.warnings = reader.warnings().List();
  return loaded;
}

}  // namespace umwelt::content

namespace umwelt {

LoadedWorld LoadWorld(const std::filesystem::path& folder) {
  content::Problems problems;
  const content::FolderListing listing = content::ListFolder(folder, problems);
  return content::CompileWorld(folder, listing, content::ReadFolder(folder, listing, problems),
                               problems);
}

std::string Describe(const v1::Problem& problem) {
  std::string text = content::FormatLocation({problem.file(), static_cast<int>(problem.line())});
  text += ": " + problem.message();
  if (!problem.remedy().empty()) text += "\n  " + problem.remedy();
  return text;
}

v1::CheckReport MakeCheckReport(const LoadedWorld& loaded) {
  v1::CheckReport report;
  std::set<std::string_view> creatures;
  for (const v1::Kind& kind : loaded.world.kinds()) {
    if (kind.creature()) creatures.insert(kind.key());
  }
  report.set_kinds(loaded.written_kinds);
  for (const v1::Place& place : loaded.world.places()) {
    report.set_exits(report.exits() + place.exits_size());
    for (const v1::Placement& placement : place.population()) {
      if (creatures.contains(placement.kind())) report.set_creatures(report.creatures() + 1);
    }
  }
  report.set_places(loaded.world.places_size());
  report.set_regions(loaded.world.regions_size() - loaded.world.hosts());
  report.mutable_problems()->Assign(loaded.problems.begin(), loaded.problems.end());
  return report;
}

}  // namespace umwelt
