#include "actors/rules/mind/state/relations.h"

#include <algorithm>
#include <cmath>

namespace umwelt {
namespace {

Stance StanceOf(const v1::Stance& stance) {
  return {FromProto(stance.feeling()), stance.attitude(), stance.intimacy()};
}

}  // namespace

Relations::Relations(const World& world, const v1::Mentality& mentality,
                     const v1::PsycheState& state)
    : mentality_(&mentality), half_life_ms_(world.settings().minds().drift_ms()) {
  for (const v1::BondState& bond : state.bonds()) {
    bonds_.push_back({EntityId{bond.identity()}, world.FindKind(bond.kind()), bond.name(),
                      StanceOf(bond.stance()), Age(bond.since_ms())});
  }
}

Stance Relations::Toward(const Thing& other, Age now) const {
  const auto bond = std::ranges::find(bonds_, other.identity, &Bond::identity);
  return bond != bonds_.end() ? Drifted(*bond, now) : PrejudiceAbout(other.kind);
}

void Relations::Change(const Thing& other, Age now, Millis lasts,
                       const std::function<void(Stance&)>& change) {
  if (other.identity == EntityId::kNone) return;
  Bond bond{other.identity, other.kind, other.name, Toward(other, now), now + lasts};
  change(bond.stance);
  bond.stance.attitude = std::clamp(bond.stance.attitude, -1.0, 1.0);
  bond.stance.intimacy = std::clamp(bond.stance.intimacy, 0.0, 1.0);

  if (const auto old = std::ranges::find(bonds_, other.identity, &Bond::identity);
      old != bonds_.end()) {
    // It may be known by its voice alone this time.
    if (bond.kind == nullptr) bond.kind = old->kind;
    bond.since = std::max(bond.since, old->since);
    bonds_.erase(old);
  }
  bonds_.push_back(std::move(bond));
  while (bonds_.size() > mentality_->remembers()) {
    bonds_.erase(
        std::ranges::min_element(bonds_, {}, [&](const Bond& each) { return Import(each, now); }));
  }
}

void Relations::Credit(EntityId other, double amount, Age now) {
  const auto bond = std::ranges::find(bonds_, other, &Bond::identity);
  if (bond == bonds_.end()) return;
  Feeling warmth;
  warmth[Emotion::kTender] = amount;
  Change({.kind = bond->kind, .identity = other, .name = bond->name}, now, Millis(0),
         [&](Stance& stance) {
           stance.attitude += amount;
           stance.feeling = Sum(stance.feeling, warmth);
         });
}

void Relations::Save(google::protobuf::RepeatedPtrField<v1::BondState>& out, Age now) const {
  for (const Bond& bond : bonds_) {
    v1::BondState& state = *out.Add();
    state.set_identity(Raw(bond.identity));
    if (bond.kind != nullptr) state.set_kind(bond.kind->key());
    state.set_name(bond.name);
    state.set_since_ms(std::max(bond.since, now).count());
    const Stance stance = Drifted(bond, now);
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
  return row != table.end() ? StanceOf(row->stance()) : Stance();
}

Stance Relations::Drifted(const Bond& bond, Age now) const {
  const double left = Remaining(bond.since, now, half_life_ms_);
  const Stance usual = PrejudiceAbout(bond.kind);
  return {Blend(usual.feeling, bond.stance.feeling, left),
          std::lerp(usual.attitude, bond.stance.attitude, left),
          std::lerp(usual.intimacy, bond.stance.intimacy, left)};
}

double Relations::Import(const Bond& bond, Age now) const {
  const Stance stance = Drifted(bond, now);
  const Stance usual = PrejudiceAbout(bond.kind);
  double sum =
      std::abs(stance.attitude - usual.attitude) + std::abs(stance.intimacy - usual.intimacy);
  for (size_t i = 0; i < stance.feeling.levels.size(); ++i)
    sum += std::abs(stance.feeling.levels[i] - usual.feeling.levels[i]);
  return sum;
}

}  // namespace umwelt
