// Opportunities, and what deeds do to relationships.
#pragma once

#include <set>
#include <string>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// The keys of the opportunities that a kind has turned down with `none`.
using Declined = std::set<std::string>;

v1::Opportunity ReadOpportunity(const Value& definition, const Definitions& all);

// Each is laid over the one of its key that is there already, or else over the world's.
void MergeOffers(const Value& value, const Definitions& all, Repeated<v1::Opportunity>& offers,
                 Declined& declined);
void ReadOffersOfPlace(const Value& value, const Definitions& all, v1::Place& place);

// Adds those that follow from what a kind is: "eat" if it is edible, "sit" if it is a seat.
void ImplyOffers(const Definitions& all, const Declined& declined, v1::Kind& kind);

// An entry of `interactions`.
v1::Interaction ReadInteraction(const Value& definition, const Definitions& all);

}  // namespace umwelt::content
