// Opportunities, and what actions do to relationships.
#pragma once

#include <set>
#include <string>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// The keys of the opportunities that a kind has turned down with `none`.
using Declined = std::set<std::string>;

v1::Opportunity ReadOpportunity(const YamlValue& definition, const Definitions& all);

// Each offer overrides the kind's opportunity of the same key, or else the world's.
void MergeOffers(const YamlValue& value, const Definitions& all, Repeated<v1::Opportunity>& offers,
                 Declined& declined);
void ReadOffersOfPlace(const YamlValue& value, const Definitions& all, v1::Place& place);

// Adds the offers that follow from the kind: "eat" if it is edible, "sit" if it is a seat.
void ImplyOffers(const Definitions& all, const Declined& declined, v1::Kind& kind);

// An entry of `interactions`.
v1::Interaction ReadInteraction(const YamlValue& definition, const Definitions& all);

}  // namespace umwelt::content
