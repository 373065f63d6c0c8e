// A service's members, in order of their scores.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "actors/rules/core/value.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt::scripting {

// The entries are stored in pages, which are entities that the service holds, so a change writes
// one small row. This is the order over them. A change shows at once, but is written only by Save,
// and until then Discard undoes it.
class RankIndex {
 public:
  static constexpr size_t kMaxEntries = 1'000'000;

  RankIndex(PlaceContext& place, Entity& service);

  size_t size() const { return ranked_.size(); }
  // From 0, for the highest score.
  std::optional<size_t> RankOf(const v1::Data& member) const;
  // Valid until the next change.
  const v1::IndexEntry& At(size_t rank) const;

  void Set(v1::IndexEntry entry);
  void Remove(const v1::Data& member);
  void Clear();

  void Save();
  void Discard();

 private:
  struct Slot {
    Numeric score;
    uint64_t order = 0;
    // Null until it is saved.
    Entity* page = nullptr;
  };
  // By encoded member.
  using Slots = std::unordered_map<std::string, Slot>;
  using Ranked = std::vector<const Slots::value_type*>;

  // What has become of one member since the last Save.
  struct Change {
    std::optional<Slot> before;
    std::optional<v1::IndexEntry> after;
  };

  void Load();
  Ranked::const_iterator PositionOf(const Slot& slot) const;
  Change& BeginChange(const std::string& member);
  void Replace(const std::string& member, const std::optional<Slot>& slot);
  Entity& PageWithRoom(Entity* preferred);

  PlaceContext& place_;
  Entity& service_;
  Slots slots_;
  Ranked ranked_;
  std::map<std::string, Change> changes_;
  bool cleared_ = false;
  uint64_t last_order_ = 0;
  Entity* newest_page_ = nullptr;
};

// Scripts never see one.
inline bool IsIndexPage(const Entity& entity) {
  return entity.holder != nullptr && entity.kind->key().starts_with(kServiceKindPrefix);
}

}  // namespace umwelt::scripting
