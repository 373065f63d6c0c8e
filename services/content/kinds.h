// Kinds, with their inheritance flattened, and the influences on them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/definitions.h"
#include "services/content/definitions/population_entry.h"
#include "services/content/definitions/trait_keys.h"
#include "services/content/mind/opportunities.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

struct FlatKind {
  v1::Kind kind;
  SourceLocation source;
  // What each entity of the kind begins with.
  std::vector<PopulationEntry> contents;
  ShownSources shown;
  WrittenBulk bulk;
  Declined declined;
  // Part of the definition could not be read, so keys that seem to be missing are not reported.
  bool has_errors = false;
  bool has_subkinds = false;
  // The kind has been used, and passed validation.
  bool validated = false;
};

class Kinds {
 public:
  using Map = std::map<std::string, FlatKind, std::less<>>;

  Kinds(const Definitions& definitions, Problems& problems);

  const Map& all() const { return kinds_; }

  // Validates and returns a kind that has entities. A kind that is only a base need not be valid
  // alone.
  const FlatKind& Use(const std::string& key);

  // Where the Populator writes a kind's own contents.
  Repeated<v1::Placement>& ContentsOf(const std::string& key) {
    return *kinds_.at(key).kind.mutable_contents();
  }

  void WriteTo(v1::World& world) const;

 private:
  struct FlatInfluence {
    v1::Influence influence;
    ShownSources shown;
  };

  void ReadInfluence(const YamlValue& definition);
  void Flatten(const std::string& key, const YamlValue& definition, bool is_door);
  void AddCarcasses();
  void Forbid(const FlatKind& flat, bool found, std::string_view fault, const char* remedy) const;
  void Validate(const FlatKind& flat) const;
  void ValidateLife(const FlatKind& flat) const;
  void ValidateStacking(const FlatKind& flat) const;
  void ValidateShows(const FlatKind& flat) const;

  const Definitions& definitions_;
  Problems& problems_;
  const Materials materials_;
  std::map<std::string, FlatInfluence> influences_;
  Map kinds_;
};

}  // namespace umwelt::content
