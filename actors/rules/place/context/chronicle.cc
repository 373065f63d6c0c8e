#include "actors/rules/place/context/chronicle.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <ranges>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/dialog/deeds.h"

namespace umwelt {
namespace {

constexpr size_t kMaxRecentActs = 32;
constexpr Millis kActsKeptFor = std::chrono::minutes(1);
constexpr Millis kFatalBlowWithin = std::chrono::seconds(3);
constexpr double kActWeight = 0.1;
// What a player does or suffers is kept longer.
constexpr double kPlayerWeightFactor = 8;

// An entry of twice the weight counts as an hour younger.
double RankOf(const v1::ChronicleEntry& entry) {
  constexpr double kMillisPerHour = 3.6e6;
  return (static_cast<double>(entry.time_ms()) / kMillisPerHour) + std::log2(entry.weight());
}

// Which of the entries, which are in order of time, to keep.
std::vector<bool> Survivors(const google::protobuf::RepeatedPtrField<v1::ChronicleEntry>& entries,
                            size_t limit) {
  std::vector<double> ranks(entries.size());
  std::unordered_map<uint64_t, double> of_effects;
  for (int i = entries.size(); i-- > 0;) {
    const auto effect = of_effects.find(entries[i].id());
    ranks[i] = std::max(RankOf(entries[i]), effect != of_effects.end() ? effect->second : 0);
    for (const uint64_t cause : entries[i].causes())
      of_effects[cause] = std::max(of_effects[cause], ranks[i]);
  }
  std::vector<size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return ranks[i]; });
  std::vector<bool> kept(order.size());
  for (const size_t i : order | std::views::take(limit)) kept[i] = true;
  return kept;
}

void Keep(PlaceContext& place, v1::ChronicleEntry entry) {
  if (IsCharacter(EntityId{entry.subject()}) || IsCharacter(EntityId{entry.other()}))
    entry.set_weight(entry.weight() * kPlayerWeightFactor);
  place.ReportChronicled(entry);
  const size_t limit = place.world().mind_settings().chronicle();
  if (limit == 0) return;
  std::vector<v1::ChronicleEntry>& unsaved = place.chronicle_draft().unsaved;
  if (unsaved.empty()) {
    place.timers().Set({Handle::kNone, Timers::Purpose::kChronicle}, place.now() + kChronicleDelay,
                       [&place] { SaveChronicle(place); });
  }
  unsaved.push_back(std::move(entry));
  if (unsaved.size() >= limit) SaveChronicle(place);
}

// Only the Place knows who really did what a witness has put down to somebody.
bool IsMistaken(const v1::ChronicleEntry& belief, const v1::ChronicleEntry& act) {
  if (belief.type() != v1::ChronicleEntry::TYPE_BELIEF || belief.other_name().empty()) return false;
  return belief.other() != 0 ? belief.other() != act.subject()
                             : !belief.other_name().ends_with(act.subject_name());
}

}  // namespace

v1::ChronicleEntry EntryAbout(const Entity& subject, v1::ChronicleEntry::Type type) {
  v1::ChronicleEntry entry;
  entry.set_type(type);
  entry.set_subject(Raw(subject.id));
  entry.set_subject_name(LabelOf(*subject.kind, subject.state));
  entry.set_kind(subject.kind->key());
  return entry;
}

void Record(PlaceContext& place, v1::ChronicleEntry entry) {
  entry.set_time_ms(MillisOf(place.now()));
  entry.set_place(place.definition().key());
  if (entry.id() == 0) entry.set_id(Mix(Mix(entry.subject(), entry.time_ms()), entry.type()));
  for (ChronicleDraft::Act& act : place.chronicle_draft().recent_acts) {
    if (std::ranges::count(entry.causes(), act.entry.id()) == 0) continue;
    if (!std::exchange(act.recorded, true)) Keep(place, act.entry);
    if (IsMistaken(entry, act.entry)) {
      *entry.mutable_text() +=
          fmt::format(", and took {} for {}", act.entry.subject_name(), entry.other_name());
    }
  }
  Keep(place, std::move(entry));
}

void NoteAct(PlaceContext& place, const Action& action, uint64_t stimulus) {
  const Entity* victim = action.target != nullptr ? action.target : action.object;
  if (action.subject == nullptr || victim == nullptr || (action.rapport && action.rapport->sign()))
    return;
  const v1::Topic* deed = FindDeed(place.world(), action.verb, action.words, victim->kind);
  const bool may_be_blow =
      victim == action.target && victim->kind->has_life() && action.words.empty();
  if (deed == nullptr && !may_be_blow) return;

  v1::ChronicleEntry entry = EntryAbout(*action.subject, v1::ChronicleEntry::TYPE_ACT);
  entry.set_id(stimulus);
  entry.set_time_ms(MillisOf(place.now()));
  entry.set_place(place.definition().key());
  entry.set_weight(kActWeight);
  entry.set_other(Raw(victim->id));
  entry.set_other_name(LabelOf(*victim->kind, victim->state));
  const Entity* object = victim == action.target ? action.object : nullptr;
  entry.set_text(deed != nullptr ? PredicateOf(*deed, object != nullptr ? object->kind->key() : "",
                                               entry.other_name())
                                 : fmt::format("did `{}` to {}", action.verb, entry.other_name()));
  ChronicleDraft& draft = place.chronicle_draft();
  if (draft.motive.actor == action.subject->id) {
    *entry.mutable_text() += fmt::format(" ({})", draft.motive.loop);
    if (draft.motive.entry != 0) entry.add_causes(draft.motive.entry);
  }

  std::erase_if(draft.recent_acts, [&](const ChronicleDraft::Act& act) {
    return place.now() - TimeOf(act.entry.time_ms()) > kActsKeptFor;
  });
  const bool repeat = std::ranges::any_of(draft.recent_acts, [&](const ChronicleDraft::Act& act) {
    return act.entry.subject() == entry.subject() && act.entry.other() == entry.other() &&
           act.entry.text() == entry.text();
  });
  const bool notable =
      !repeat && ((deed != nullptr && deed->harm() > 0) || !entry.causes().empty());
  if (notable) Keep(place, entry);
  if (draft.recent_acts.size() >= kMaxRecentActs)
    draft.recent_acts.erase(draft.recent_acts.begin());
  draft.recent_acts.push_back({std::move(entry), notable});
}

const v1::ChronicleEntry* LastBlowOn(const PlaceContext& place, const Entity& victim) {
  for (const ChronicleDraft::Act& act : std::views::reverse(place.chronicle_draft().recent_acts)) {
    if (place.now() - TimeOf(act.entry.time_ms()) > kFatalBlowWithin) break;
    if (act.entry.other() == Raw(victim.id)) return &act.entry;
  }
  return nullptr;
}

void SaveChronicle(PlaceContext& place) {
  std::vector<v1::ChronicleEntry> unsaved = std::exchange(place.chronicle_draft().unsaved, {});
  if (unsaved.empty()) return;
  auto& entries = *place.EditOwnState(Durability::kSoft).mutable_chronicle();
  for (v1::ChronicleEntry& entry : unsaved) entries.Add(std::move(entry));
  const size_t limit = place.world().mind_settings().chronicle();
  if (std::cmp_less_equal(entries.size(), limit)) return;
  const std::vector<bool> survivors = Survivors(entries, limit);
  int kept = 0;
  for (int i = 0; i < entries.size(); ++i) {
    if (survivors[i]) entries.SwapElements(kept++, i);
  }
  entries.DeleteSubrange(kept, entries.size() - kept);
}

}  // namespace umwelt
