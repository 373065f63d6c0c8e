#include "actors/rules/scripting/rank_index.h"

#include <algorithm>
#include <list>
#include <utility>

#include "actors/rules/core/erase_if.h"

namespace umwelt::scripting {
namespace {

// A page that has this much takes no more entries.
constexpr size_t kFullPageBytes = 8 << 10;

Numeric ScoreOf(const v1::IndexEntry& entry) {
  const v1::Data& score = entry.score();
  return score.has_integer() ? Numeric::Integer(score.integer()) : Numeric::Float(score.number());
}

bool RanksHigher(const auto& a, const auto& b) {
  return a.score != b.score ? a.score > b.score : a.order < b.order;
}

}  // namespace

RankIndex::RankIndex(PlaceContext& place, Entity& service) : place_(place), service_(service) {
  Load();
}

void RankIndex::Load() {
  slots_.clear();
  ranked_.clear();
  for (Entity* page : service_.contents) {
    if (!IsIndexPage(*page)) continue;
    newest_page_ = page;
    for (const v1::IndexEntry& entry : page->state.entries()) {
      const Slot slot{ScoreOf(entry), entry.order(), page};
      ranked_.push_back(&*slots_.emplace(entry.member().SerializeAsString(), slot).first);
      last_order_ = std::max(last_order_, entry.order());
    }
  }
  std::ranges::sort(ranked_,
                    [](const auto* a, const auto* b) { return RanksHigher(a->second, b->second); });
}

RankIndex::Ranked::const_iterator RankIndex::PositionOf(const Slot& slot) const {
  return std::ranges::partition_point(
      ranked_, [&](const auto* each) { return RanksHigher(each->second, slot); });
}

std::optional<size_t> RankIndex::RankOf(const v1::Data& member) const {
  const auto found = slots_.find(member.SerializeAsString());
  if (found == slots_.end()) return std::nullopt;
  return PositionOf(found->second) - ranked_.begin();
}

const v1::IndexEntry& RankIndex::At(size_t rank) const {
  const auto& [member, slot] = *ranked_.at(rank);
  if (slot.page == nullptr) return changes_.at(member).after.value();
  return *std::ranges::find(slot.page->state.entries(), slot.order, &v1::IndexEntry::order);
}

RankIndex::Change& RankIndex::BeginChange(const std::string& member) {
  const auto [change, fresh] = changes_.try_emplace(member);
  if (const auto found = slots_.find(member); fresh && found != slots_.end())
    change->second.before = found->second;
  return change->second;
}

void RankIndex::Replace(const std::string& member, const std::optional<Slot>& slot) {
  if (const auto old = slots_.find(member); old != slots_.end()) {
    ranked_.erase(PositionOf(old->second));
    slots_.erase(old);
  }
  if (slot) ranked_.insert(PositionOf(*slot), &*slots_.emplace(member, *slot).first);
}

void RankIndex::Set(v1::IndexEntry entry) {
  const std::string member = entry.member().SerializeAsString();
  const Numeric score = ScoreOf(entry);
  const auto old = slots_.find(member);
  entry.set_order(old != slots_.end() && old->second.score == score ? old->second.order
                                                                    : ++last_order_);
  const Slot slot{score, entry.order()};
  BeginChange(member).after = std::move(entry);
  Replace(member, slot);
}

void RankIndex::Remove(const v1::Data& member) {
  const std::string key = member.SerializeAsString();
  BeginChange(key).after.reset();
  Replace(key, std::nullopt);
}

void RankIndex::Clear() {
  cleared_ = true;
  changes_.clear();
  slots_.clear();
  ranked_.clear();
}

void RankIndex::Discard() {
  const std::map<std::string, Change> changes = std::exchange(changes_, {});
  if (std::exchange(cleared_, false)) return Load();
  for (const auto& [member, change] : changes) Replace(member, change.before);
}

Entity& RankIndex::PageWithRoom(Entity* preferred) {
  for (Entity* page : {preferred, newest_page_}) {
    if (page != nullptr && page->state.ByteSizeLong() < kFullPageBytes) return *page;
  }
  return *(newest_page_ = &place_.Create(*service_.kind, &service_));
}

void RankIndex::Save() {
  // By visit.
  std::map<uint64_t, Entity*> shrunk;
  for (Entity* page : std::exchange(cleared_, false) ? service_.contents : std::list<Entity*>()) {
    if (!IsIndexPage(*page)) continue;
    page->state.clear_entries();
    shrunk[page->visit] = page;
  }
  for (auto& [member, change] : std::exchange(changes_, {})) {
    Entity* old_page = change.before ? change.before->page : nullptr;
    if (old_page != nullptr) {
      EraseIf(*old_page->state.mutable_entries(),
              [order = change.before->order](const auto& each) { return each.order() == order; });
      shrunk[old_page->visit] = old_page;
    }
    if (!change.after) continue;
    Entity& page = PageWithRoom(old_page);
    *page.state.add_entries() = *std::move(change.after);
    slots_.at(member).page = &page;
    place_.MarkDirty(page.id, Durability::kHard);
  }
  for (const auto& [visit, page] : shrunk) {
    place_.MarkDirty(page->id, Durability::kHard);
    if (!page->state.entries().empty()) continue;
    if (page == newest_page_) newest_page_ = nullptr;
    place_.Destroy(*page);
  }
}

}  // namespace umwelt::scripting
