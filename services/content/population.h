// Turns entries into placements: one for each thing, with its contents and a stable id.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "actors/rules/bulk/body.h"
#include "services/content/definitions/population_entry.h"
#include "services/content/kinds.h"

namespace umwelt::content {

class Populator {
 public:
  Populator(Kinds& kinds, Problems& problems) : kinds_(kinds), problems_(problems) {}

  // Finds the faults in every kind's own contents, whether or not any of that kind is placed, and
  // writes those contents into the kind.
  static void CheckKinds(Kinds& kinds, Problems& problems);

  void Populate(std::span<const Entry> entries, v1::Place& place);
  // After the last Place.
  void CheckChannels(const v1::World& world);
  // `start` is null if it is unknown, and `source` is where the playable is written.
  void Equip(std::span<const Entry> kit, const v1::Place* start, Source source,
             v1::Playable& playable);

 private:
  // What is being filled.
  struct Holder {
    Repeated<v1::Placement>& contents;
    // Of its contents' ids.
    std::string prefix;
    // Of its contents.
    int depth = 1;
    bool in_kit = false;
    // It, or something that holds it, does.
    bool respawns = false;
    bool creature = false;
    // Its kind's or its Place's, and its bulk so far. That is absent if it is in doubt.
    std::string key;
    std::optional<bulk::Body> body;
    std::map<std::string, int> numbers;
    std::set<std::string> ids;
  };

  struct Part {
    Source source;
    const v1::Kind* kind;
  };

  void CheckParts();
  void CheckReceived(const std::string& channel, const Part& part);
  void Fill(const FlatKind& flat, std::span<const Entry> extra, Holder& holder);
  void Add(const Entry& entry, Holder& holder);
  bool Admit(const Entry& entry, const FlatKind& flat, const Holder& holder);
  bool ClosesLoop(const Entry& entry);
  static void Embody(const FlatKind& flat, Holder& holder);
  bool Pack(const Holder& thing, Source source, Holder& holder);

  Kinds& kinds_;
  Problems& problems_;
  // The kinds whose own contents are being placed, outermost first.
  std::vector<std::string> filling_;
  // The parts on each channel so far.
  std::map<std::string, std::vector<Part>> channels_;
  // The media that anything senses, or turns into another.
  std::set<std::string> received_;
  int placed_ = 0;
};

}  // namespace umwelt::content
