#include "loadtest/drills/truth.h"

#include "loadtest/drills/crowd.h"
#include "services/store/audit.h"
#include "services/store/open.h"

namespace umwelt::drill {

Stored ReadStore(const std::string& location) {
  const std::unique_ptr<Store> store = Must(OpenStore(location, Access::kRead));
  Stored stored;
  const absl::Status status =
      store->ForEachRow([&](const v1::Row& row) { stored.rows.push_back(row); });
  if (!status.ok()) stored.problems.emplace_back(status.message());
  const v1::AuditReport audit = Must(Audit(*store));
  stored.problems.insert(stored.problems.end(), audit.problems().begin(), audit.problems().end());
  return stored;
}

std::vector<v1::InspectResponse> InspectPlaces(const AdminClient& admin) {
  std::vector<v1::InspectResponse> places;
  for (const Region& region : kRegions) {
    for (const char* place : region.places) {
      v1::InspectRequest request;
      request.set_subject(place);
      places.push_back(Must(admin.Call<v1::InspectResponse>("Inspect", request)));
    }
  }
  return places;
}

Sights ShownByWindow(const bots::Things& scene) {
  Sights sights;
  for (const auto& [handle, thing] : scene) {
    if (thing.has_through() && thing.holder() == 0) sights.insert(thing.noun());
  }
  sights.erase("window");
  return sights;
}

Sights BeyondWindow(const std::string& place, const bots::Census& census) {
  Sights sights;
  for (const Region& region : kRegions) {
    for (const bots::Sighting& sighting : census) {
      if (sighting.holder == region.places[0] && sighting.holder != place) {
        sights.insert(sighting.kind);
      }
    }
  }
  sights.erase("window");
  return sights;
}

}  // namespace umwelt::drill
