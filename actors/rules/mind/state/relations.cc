#include "actors/rules/mind/state/relations.h"

#include <algorithm>
#include <cmath>

namespace umwelt {
namespace {

Stance StanceOf(const v1::Stance& stance) {
  return {FromProto(stance.feeling()), stance.attitude(), stance.intimacy()};
}

}  // namespace

Relations::Relations(const World& world, const v1::Mentality& mentality, const v1::MindState& state)
    : mentality_(&mentality), half_life_ms_(world.mind_settings().drift_ms()) {
  for (const v1::RelationshipState& saved : state.bonds()) {
    relationships_.push_back({EntityId{saved.identity()}, world.FindKind(saved.kind()),
                              saved.name(), StanceOf(saved.stance()), Age(saved.since_ms())});
  }
}

Stance Relations::Toward(const Thing& other, Age now) const {
  const auto relationship =
      std::ranges::find(relationships_, other.identity, &Relationship::identity);
  return relationship != relationships_.end() ? Drifted(*relationship, now)
                                              : PrejudiceAbout(other.kind);
}

void Relations::Change(const Thing& other, Age now, Millis lasts,
                       const std::function<void(Stance&)>& change) {
  if (other.identity == EntityId::kNone) return;
  Relationship relationship{other.identity, other.kind, other.name, Toward(other, now),
                            now + lasts};
  change(relationship.stance);
  relationship.stance.attitude = std::clamp(relationship.stance.attitude, -1.0, 1.0);
  relationship.stance.intimacy = std::clamp(relationship.stance.intimacy, 0.0, 1.0);

  if (const auto old = std::ranges::find(relationships_, other.identity, &Relationship::identity);
      old != relationships_.end()) {
    // The other creature may be known only by its voice this time.
    if (relationship.kind == nullptr) relationship.kind = old->kind;
    relationship.since = std::max(relationship.since, old->since);
    relationships_.erase(old);
  }
  relationships_.push_back(std::move(relationship));
  while (relationships_.size() > mentality_->remembers()) {
    relationships_.erase(std::ranges::min_element(
        relationships_, {}, [&](const Relationship& each) { return Importance(each, now); }));
  }
}

void Relations::AdjustAttitude(EntityId other, double amount, Age now) {
  const auto relationship = std::ranges::find(relationships_, other, &Relationship::identity);
  if (relationship == relationships_.end()) return;
  Feeling warmth;
  warmth[Emotion::kTender] = amount;
  Change({.kind = relationship->kind, .identity = other, .name = relationship->name}, now,
         Millis(0), [&](Stance& stance) {
           stance.attitude += amount;
           stance.feeling = Sum(stance.feeling, warmth);
         });
}

std::vector<Thing> Relations::Acquaintances() const {
  std::vector<Thing> known;
  known.reserve(relationships_.size());
  for (const Relationship& each : relationships_)
    known.push_back({.kind = each.kind, .identity = each.identity, .name = each.name});
  return known;
}

void Relations::Save(google::protobuf::RepeatedPtrField<v1::RelationshipState>& out,
                     Age now) const {
  for (const Relationship& relationship : relationships_) {
    v1::RelationshipState& state = *out.Add();
    state.set_identity(Raw(relationship.identity));
    if (relationship.kind != nullptr) state.set_kind(relationship.kind->key());
    state.set_name(relationship.name);
    state.set_since_ms(std::max(relationship.since, now).count());
    const Stance stance = Drifted(relationship, now);
    *state.mutable_stance()->mutable_feeling() = ToProto(stance.feeling);
    state.mutable_stance()->set_attitude(stance.attitude);
    state.mutable_stance()->set_intimacy(stance.intimacy);
  }
}

// The kind's own row of the table, or else its nearest ancestor's.
Stance Relations::PrejudiceAbout(const v1::Kind* kind) const {
  const auto& table = mentality_->prejudices();
  if (kind == nullptr || table.empty()) return {};
  auto row = std::ranges::find(table, kind->key(), &v1::Mentality::Prejudice::kind);
  for (int i = 0; row == table.end() && i < kind->lineage_size(); ++i)
    row = std::ranges::find(table, kind->lineage(i), &v1::Mentality::Prejudice::kind);
  if (row == table.end()) return {};
  Stance stance = StanceOf(row->stance());
  for (size_t i = 0; traits_ != nullptr && i < kEmotionNames.size(); ++i) {
    double& level = stance.feeling.levels[i];
    level = std::clamp(level * TraitOf(*traits_, kEmotionNames[i]), -1.0, 1.0);
  }
  return stance;
}

Stance Relations::Drifted(const Relationship& relationship, Age now) const {
  const double left = Remaining(relationship.since, now, half_life_ms_);
  const Stance usual = PrejudiceAbout(relationship.kind);
  return {Blend(usual.feeling, relationship.stance.feeling, left),
          std::lerp(usual.attitude, relationship.stance.attitude, left),
          std::lerp(usual.intimacy, relationship.stance.intimacy, left)};
}

double Relations::Importance(const Relationship& relationship, Age now) const {
  const Stance stance = Drifted(relationship, now);
  const Stance usual = PrejudiceAbout(relationship.kind);
  double sum =
      std::abs(stance.attitude - usual.attitude) + std::abs(stance.intimacy - usual.intimacy);
  for (size_t i = 0; i < stance.feeling.levels.size(); ++i)
    sum += std::abs(stance.feeling.levels[i] - usual.feeling.levels[i]);
  return sum;
}

}  // namespace umwelt
