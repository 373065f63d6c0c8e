// Turns entries into placements: one for each thing, with its contents and a stable id.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "actors/rules/bulk/body.h"
#include "services/content/definitions/population_entry.h"
#include "services/content/floor_plan.h"
#include "services/content/kinds.h"

namespace umwelt::content {

class Populator {
 public:
  Populator(Kinds& kinds, Problems& problems) : kinds_(kinds), problems_(problems) {}

  // Checks every kind's own contents, even if the kind is never placed, and writes them into the
  // kind.
  static void CheckKinds(Kinds& kinds, Problems& problems);

  // `floor` is null if the Place's size is invalid.
  void Populate(std::span<PopulationEntry> entries, const FloorPlan* floor, v1::Place& place);
  // Call this after the last Place.
  void CheckChannels(const v1::World& world);
  // `start` is null if it is unknown, and `source` is where the playable is written.
  void FillKit(std::span<const PopulationEntry> kit, const v1::Place* start, SourceLocation source,
               v1::Playable& playable);

 private:
  // The Place or thing that is being filled.
  struct Holder {
    Repeated<v1::Placement>& contents;
    // The prefix of the contents' ids.
    std::string prefix;
    // How deep the contents are nested.
    int depth = 1;
    bool in_kit = false;
    // The holder, or something that holds it, respawns.
    bool respawns = false;
    bool creature = false;
    // The key of the holder's kind or Place, and its bulk so far, which is absent after an error.
    std::string key;
    std::optional<bulk::Body> body;
    std::map<std::string, int> numbers;
    std::set<std::string> ids;
  };

  struct Part {
    SourceLocation source;
    const v1::Kind* kind;
  };

  void Locate(PopulationEntry& entry, const FloorPlan& floor);
  bool CheckCounts(std::span<const PopulationEntry> entries, const v1::Place& place);
  void ReportTooManyThings(SourceLocation source);
  void CheckParts();
  void CheckReceived(const std::string& channel, const Part& part);
  void Fill(const FlatKind& flat, std::span<const PopulationEntry> extra, Holder& holder);
  void Add(const PopulationEntry& entry, Holder& holder);
  bool CheckEntry(const PopulationEntry& entry, const FlatKind& flat, const Holder& holder);
  bool IsInsideItself(const PopulationEntry& entry);
  static void InitBody(const FlatKind& flat, Holder& holder);
  bool Pack(const Holder& thing, SourceLocation source, Holder& holder);

  Kinds& kinds_;
  Problems& problems_;
  // The kinds whose own contents are being placed, outermost first.
  std::vector<std::string> filling_;
  // The parts on each channel so far.
  std::map<std::string, std::vector<Part>> channels_;
  // The media that anything senses, or turns into another.
  std::set<std::string> received_;
  int placed_ = 0;
  // Those of the areas of all placements so far.
  int64_t corners_ = 0;
};

}  // namespace umwelt::content
