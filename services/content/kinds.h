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
#include "services/content/mind/offers.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

struct FlatKind {
  v1::Kind kind;
  Source source;
  // What every one begins with.
  std::vector<Entry> contents;
  ShownSources shown;
  WrittenBulk bulk;
  Declined declined;
  // Some of it could not be read, so what it seems to lack is not held against it.
  bool doubtful = false;
  bool has_heirs = false;
  // It has been used, and no fault was found.
  bool sound = false;
};

class Kinds {
 public:
  using Map = std::map<std::string, FlatKind, std::less<>>;

  Kinds(const Definitions& definitions, Problems& problems);

  const Map& all() const { return kinds_; }

  // A kind that something is made of. Unlike one that only has heirs, it must make sense alone.
  const FlatKind& Use(const std::string& key);

  // Where a kind keeps its own contents, once they are written out.
  Repeated<v1::Placement>& ContentsOf(const std::string& key) {
    return *kinds_.at(key).kind.mutable_contents();
  }

  void WriteTo(v1::World& world) const;

 private:
  struct FlatInfluence {
    v1::Influence influence;
    ShownSources shown;
  };

  void ReadInfluence(const Value& definition);
  void Flatten(const std::string& key, const Value& definition, bool is_door);
  void AddCarcasses();
  void Forbid(const FlatKind& flat, bool found, std::string_view fault, const char* remedy) const;
  void Vet(const FlatKind& flat) const;
  void VetLife(const FlatKind& flat) const;
  void VetShows(const FlatKind& flat) const;

  const Definitions& definitions_;
  Problems& problems_;
  const Materials materials_;
  std::map<std::string, FlatInfluence> influences_;
  Map kinds_;
};

}  // namespace umwelt::content
