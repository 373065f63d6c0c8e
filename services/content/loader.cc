#include "services/content/loader.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/core/ids.h"
#include "services/content/definitions/built_in.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/definitions.h"
#include "services/content/definitions/perception_keys.h"
#include "services/content/definitions/scripts.h"
#include "services/content/kinds.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/life.h"
#include "services/content/mind/mentality.h"
#include "services/content/mind/topics.h"
#include "services/content/places.h"
#include "services/content/population.h"
#include "services/content/removed.h"
#include "services/content/yaml/folder.h"

namespace umwelt::content {
namespace {

constexpr int64_t kUsualBeatMs = 1000;
constexpr double kUsualReachMetres = 10;
constexpr double kUsualNearMetres = 10;
constexpr double kUsualFalloff = 2;
constexpr Range kBeat{Dimension::kDuration, 0.01, 3600};
constexpr Range kDistance{Dimension::kLength, 0.01, 100'000};
constexpr Range kFalloff{Dimension::kNumber, 0, 10};
constexpr size_t kMaxIdBytes = 64;
constexpr size_t kMaxRegions = (size_t{1} << kShardBits) - 1;

void ReadSettings(const Value& value, v1::Settings& settings) {
  Fields fields(value);
  if (const auto v = fields["beat"]) settings.set_beat_ms(v->Milliseconds(kBeat));
  if (const auto v = fields["reach"]) settings.set_reach(v->Number(kDistance));
  ReadPerceptionSettings(fields, settings);
  ReadBulkSettings(fields, settings);
  if (const auto v = fields["minds"]) ReadMindSettings(*v, *settings.mutable_minds());
}

// A refusal prints it for the operator to copy, so it must need no quotes.
std::string ReadWorldId(const Value& value) {
  std::string id = value.Name();
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-'; };
  if (id.size() > kMaxIdBytes || id.starts_with('-') || !std::ranges::all_of(id, plain)) {
    value.Report(fmt::format("{} cannot be a world's id", Quote(id)),
                 fmt::format("Use up to {} of A to Z, a to z and 0 to 9, with hyphens between.",
                             kMaxIdBytes));
  }
  return id;
}

void TuneMedium(const Value& definition, v1::Medium& medium) {
  Fields fields(definition);
  if (const auto v = fields["near"]) medium.set_near(v->Number(kDistance));
  if (const auto v = fields["falloff"]) medium.set_falloff(v->Number(kFalloff));
  if (const auto v = fields["contact"]) medium.set_contact(v->Switch());
}

const Node* FindChild(const Node& map, std::string_view key) {
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found == map.children.end() ? nullptr : &*found;
}

// The file that speaks for the whole world: world.yaml, or any other that has `format`.
const WorldFile* FindHead(const std::vector<WorldFile>& files) {
  const auto claim = [](const WorldFile& file) {
    return 2 * int{FindChild(file.root, "format") != nullptr} + int{file.path.stem() == "world"};
  };
  const auto best = std::ranges::max_element(files, {}, claim);
  return claim(*best) > 0 ? &*best : nullptr;
}

// Gathers every file's definitions first, so that any may refer to any other, and then reads them.
class WorldReader {
 public:
  WorldReader(v1::World& world, const WorldScripts& scripts, Problems& problems)
      : world_(world), problems_(problems), definitions_{scripts} {}

  void Read(const std::filesystem::path& folder, const std::vector<WorldFile>& files) {
    head_ = FindHead(files);
    if (!ReadFormat(folder)) return;
    world_.set_name("Umwelt");
    world_.mutable_settings()->set_beat_ms(kUsualBeatMs);
    world_.mutable_settings()->set_reach(kUsualReachMetres);
    SetUsualPerception(world_);
    SetUsualBulk(*world_.mutable_settings());
    *world_.mutable_settings()->mutable_minds() = UsualMindSettings();
    for (Index* index : SharedSections()) {
      for (const Value& definition : BuiltIn(index->section()).Entries()) index->Add(definition);
    }
    for (const Value& extra : BuiltIn("extras").Entries()) definitions_.kinds.Add(extra);
    for (const WorldFile& file : files) Gather(file);

    definitions_.scripts.CheckNames(definitions_);
    ReadMedia();
    ReadMinds();
    Kinds kinds(definitions_, problems_);
    Populator::CheckKinds(kinds, problems_);
    Populator populator(kinds, problems_);
    ReadPlaces(definitions_, region_of_place_, populator, world_);
    populator.CheckChannels(world_);
    ReadPlayables(kinds, populator);
    if (removed_) ReadRemoved(*removed_, definitions_, kinds, *world_.mutable_removed());
    kinds.WriteTo(world_);
    ReadRelationships(relationships_, definitions_, world_);
    SettleExits(world_);
    WriteRegions(folder);
  }

  int CountWrittenKinds() const {
    return static_cast<int>(std::ranges::count_if(definitions_.kinds.all(), [](const auto& entry) {
      return entry.second.source().file != kPreludeFile &&
             FindChild(Prelude("kinds"), entry.first) == nullptr;
    }));
  }

 private:
  std::array<Index*, 9> SharedSections() {
    return {&definitions_.materials,  &definitions_.kinds,         &definitions_.influences,
            &definitions_.media,      &definitions_.doors,         &definitions_.topics,
            &definitions_.conditions, &definitions_.opportunities, &definitions_.interactions};
  }

  Value BuiltIn(std::string_view section) { return {Prelude(section), kPreludeFile, problems_}; }

  // False for a newer format, of which all else that we might say would be noise.
  bool ReadFormat(const std::filesystem::path& folder) {
    const Node* node = head_ == nullptr ? nullptr : FindChild(head_->root, "format");
    if (node == nullptr) {
      if (problems_.MayHaveSkipped("format")) return true;
      if (head_ == nullptr) {
        problems_.Add({folder.native()}, "the folder has no world.yaml",
                      "Add one with `format: 1`, a `name` and `playable`.");
      } else {
        problems_.Add({head_->path.native(), 1}, "\"format\" is missing",
                      fmt::format("Begin the file with `format: {}`.", kWorldFormat));
      }
      return true;
    }
    const Value format(*node, head_->path.native(), problems_);
    const int number = format.Count(1, 1'000'000);
    world_.set_format(number);
    if (number <= kWorldFormat) return true;
    format.Report(fmt::format("format {} is newer than this Umwelt, which reads format {}", number,
                              kWorldFormat),
                  "Upgrade Umwelt.");
    return false;
  }

  void Gather(const WorldFile& file) {
    const Value root(file.root, file.path.native(), problems_);
    Fields fields(root);
    std::set<const Node*> gathered;
    for (Index* index : SharedSections()) {
      const auto section = fields[index->section()];
      if (!section) continue;
      gathered.insert(&section->node());
      for (const Value& definition : section->Entries()) index->Add(definition);
    }
    const auto region = fields["region"];
    const auto places = fields["places"];
    if (region || places) {
      const std::string key = ReadRegion(region, file, root);
      for (const Value& place : places ? places->Entries() : std::vector<Value>()) {
        if (definitions_.places.Add(place)) region_of_place_[place.key()] = key;
      }
    }
    if (places) gathered.insert(&places->node());
    if (const auto v = fields["relationships"]) relationships_.push_back(*v);
    ReadHead(fields, file);

    // What stands under a misspelt `places`, or in a list, is not to be missed as well.
    for (const Node& section : file.root.children) {
      const bool misshapen = gathered.contains(&section) && section.type == Node::Type::kList;
      if (misshapen || !fields.Asked(section.key)) SkipKeys(section);
    }
  }

  void SkipKeys(const Node& node) {
    problems_.Skip(node.key);
    for (const Node& child : node.children) SkipKeys(child);
  }

  void ReadHead(Fields& fields, const WorldFile& file) {
    const auto field = [&](std::string_view key) -> std::optional<Value> {
      const auto value = fields[key];
      if (!value || &file == head_) return value;
      value->Report(
          fmt::format("{} is for the whole world, and only one file may have it", Quote(key)),
          fmt::format("Keep it in {}. A region's name and credits go under `region`.",
                      head_ == nullptr ? "world.yaml" : head_->path.native()));
      problems_.Skip(key);
      return std::nullopt;
    };
    field("format");
    if (const auto v = field("id")) world_.set_id(ReadWorldId(*v));
    if (const auto v = field("name")) world_.set_name(v->Name());
    if (const auto v = field("credits")) world_.set_credits(v->Prose());
    if (const auto v = field("settings")) ReadSettings(*v, *world_.mutable_settings());
    if (const auto v = field("actions")) ReadActionMinima(*v, definitions_, world_);
    if (const auto v = field("confusions")) ReadConfusions(*v, world_);
    if (const auto v = field("playable")) playable_ = v;
    if (const auto v = field("removed")) removed_ = v;
  }

  std::string ReadRegion(const std::optional<Value>& value, const WorldFile& file,
                         const Value& root) {
    std::string key = file.path.stem();
    std::optional<Value> name;
    std::optional<Value> credits;
    if (value && value->IsMap()) {
      Fields fields(*value);
      if (const auto v = fields["key"]) key = v->Name();
      name = fields["name"];
      credits = fields["credits"];
    } else if (value) {
      key = value->Name();
    }
    if (key.empty() || !CheckKey(key, value.value_or(root))) key = "region";

    const auto agree = [&](const Value& written, const std::string& text, std::string& kept) {
      if (kept.empty()) kept = text;
      if (kept == text) return;
      written.Report(fmt::format("another file gives the region {} another {}", Quote(key),
                                 Quote(written.key())),
                     "Write it in one of the region's files only.");
    };
    v1::Region& region = regions_[key];
    if (name) agree(*name, name->Text(), *region.mutable_name());
    if (credits) agree(*credits, credits->Prose(), *region.mutable_credits());
    return key;
  }

  void WriteRegions(const std::filesystem::path& folder) {
    std::set<std::string> keys;
    for (const auto& [place, region] : region_of_place_) keys.insert(region);
    for (const std::string& key : keys) {
      v1::Region& region = *world_.add_regions() = regions_.at(key);
      region.set_key(key);
      if (region.name().empty()) region.set_name(TitleOfKey(key));
    }
    if (keys.size() > kMaxRegions) {
      problems_.Add({folder.native()}, fmt::format("there are more than {} regions", kMaxRegions),
                    "Let several files share a `region`.");
    }
  }

  void ReadMedia() {
    for (const auto& [key, definition] : definitions_.media.all()) {
      v1::Medium& medium = *world_.add_media();
      medium.set_key(key);
      medium.set_near(kUsualNearMetres);
      medium.set_falloff(kUsualFalloff);
      if (const Node* built_in = FindChild(Prelude("media"), key)) {
        TuneMedium({*built_in, kPreludeFile, problems_}, medium);
      }
      TuneMedium(definition, medium);
    }
  }

  // Conditions and opportunities are written out wherever they are used, and only checked here.
  void ReadMinds() {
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

  void ReadPlayables(Kinds& kinds, Populator& populator) {
    const std::vector<Value> items = playable_ ? playable_->Items() : std::vector<Value>();
    if (items.empty() && head_ != nullptr && !problems_.MayHaveSkipped("playable") &&
        !problems_.MayHaveSkipped("start")) {
      problems_.Add(playable_ ? playable_->source() : Source{head_->path.native(), 1},
                    "the world has nothing that a player can be",
                    "Add `playable: [{kind: human, start: PLACE}]`.");
    }
    std::set<std::string> played;
    for (const Value& item : items) {
      v1::Playable playable;
      std::vector<Entry> kit;
      Fields fields(item);
      if (const auto v = fields.Require("kind")) playable.set_kind(definitions_.kinds.Resolve(*v));
      if (const auto v = fields.Require("start"))
        playable.set_start(definitions_.places.Resolve(*v));
      if (const auto v = fields["kit"]) kit = ReadEntries(*v, definitions_.kinds);
      const auto death = fields["death"];
      if (death) *playable.mutable_death() = ReadAfterlife(*death, definitions_);
      if (playable.kind().empty()) continue;

      if (const FlatKind& flat = kinds.Use(playable.kind());
          !flat.kind.creature() && !flat.doubtful) {
        item.Report(
            fmt::format("{} is not a creature, so nobody can play it", Quote(playable.kind())),
            "Add `is: human` or `is: creature` to the kind.");
      } else if (death && !flat.kind.has_life() && !flat.doubtful) {
        death->Report(fmt::format("{} cannot die", Quote(playable.kind())),
                      "Add `life: {}` to the kind, or remove `death`.");
      }
      if (!played.insert(playable.kind()).second) {
        item.Report(fmt::format("{} is already playable", Quote(playable.kind())),
                    "Players choose by kind, so define another that inherits from it.");
      }
      // Places are in the order of their keys.
      const auto start =
          std::ranges::lower_bound(world_.places(), playable.start(), {}, &v1::Place::key);
      populator.Equip(kit, playable.start().empty() ? nullptr : &*start, item.source(), playable);
      *world_.add_playable() = std::move(playable);
    }
  }

  v1::World& world_;
  Problems& problems_;
  const WorldFile* head_ = nullptr;
  Definitions definitions_;
  std::map<std::string, v1::Region> regions_;
  std::map<std::string, std::string> region_of_place_;
  std::optional<Value> playable_;
  std::optional<Value> removed_;
  std::vector<Value> relationships_;
};

}  // namespace
}  // namespace umwelt::content

namespace umwelt {

LoadedWorld LoadWorld(const std::filesystem::path& folder) {
  LoadedWorld loaded;
  content::Problems problems;
  const content::FolderListing listing = content::ListFolder(folder, problems);
  const std::vector<content::WorldFile> files = content::ReadFolder(folder, listing, problems);
  const content::WorldScripts scripts(folder, listing, loaded.world, problems);
  content::WorldReader reader(loaded.world, scripts, problems);
  if (!files.empty()) reader.Read(folder, files);
  loaded.written_kinds = reader.CountWrittenKinds();
  loaded.problems = problems.List();
  return loaded;
}

std::string Describe(const v1::Problem& problem) {
  std::string text = content::Cite({problem.file(), static_cast<int>(problem.line())});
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
  report.set_regions(loaded.world.regions_size());
  report.mutable_problems()->Assign(loaded.problems.begin(), loaded.problems.end());
  return report;
}

}  // namespace umwelt
