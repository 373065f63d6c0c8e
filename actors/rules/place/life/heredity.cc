#include "actors/rules/place/life/heredity.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/core/find.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/core/value.h"

namespace umwelt {
namespace {

// The mean and the variation are both of logarithms, so that without selection a trait has no bias.
double InheritedFactor(const v1::Property& trait, std::span<const Entity* const> parents,
                       Random& random) {
  double factor = std::pow(1 + trait.number(), random.Between(-1, 1));
  for (const Entity* parent : parents) {
    factor *= std::pow(TraitOf(parent->state.traits(), trait.name()),
                       1 / static_cast<double>(parents.size()));
  }
  return std::clamp(factor, 1 / kMaxTraitFactor, kMaxTraitFactor);
}

void BondWith(std::span<const Entity* const> parents, Entity& young) {
  v1::InnerState inner;
  for (const Entity* parent : parents) {
    v1::RelationshipState& bond = *inner.mutable_brain()->mutable_mind()->add_bonds();
    bond.set_identity(Raw(parent->id));
    bond.set_kind(parent->kind->key());
    bond.mutable_stance()->set_attitude(kFamilyBond);
    bond.mutable_stance()->set_intimacy(kFamilyBond);
  }
  young.state.set_inner(inner.SerializeAsString());
}

}  // namespace

void Inherit(Entity& young, std::span<const Entity* const> parents, Random& random) {
  const v1::Kind& kind = *young.kind;
  for (const v1::Property& trait : kind.life().inherits()) {
    const double factor = InheritedFactor(trait, parents, random);
    *young.state.add_traits() = MakeProperty(trait.name(), factor);
    // So that it shows, and that scripts read it.
    if (const auto* property = FindBy(kind.properties(), trait.name(), &v1::Property::name)) {
      *young.state.mutable_script()->add_properties() =
          MakeProperty(trait.name(), property->number() * factor);
    }
  }
  if (kind.has_brain() && !kind.senses().empty()) BondWith(parents, young);
}

}  // namespace umwelt
