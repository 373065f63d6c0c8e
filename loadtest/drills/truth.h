// Reads what is so in a drill's world.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "loadtest/bots/checker.h"
#include "services/client/admin/admin_client.h"

namespace umwelt::drill {

struct Stored {
  std::vector<v1::Row> rows;
  // As `umwelt audit` finds them.
  std::vector<std::string> problems;
};

Stored ReadStore(const std::string& location);
std::vector<v1::InspectResponse> InspectPlaces(const AdminClient& admin);

// The nouns of what stands or lies in the other Places that have a window.
using Sights = std::multiset<std::string>;
Sights ShownByWindow(const bots::Things& scene);
Sights BeyondWindow(const std::string& place, const bots::Census& census);

}  // namespace umwelt::drill
