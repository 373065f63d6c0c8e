#include "loadtest/drills/trade_ring.h"

#include <memory>
#include <set>

#include <fmt/format.h>

#include "loadtest/scenarios/trading/trade_checker.h"
#include "services/store/audit.h"
#include "services/store/open.h"

namespace umwelt::load {
namespace {

// Several are alike, so that a trade that is made twice moves two.
constexpr const char* kCommonWare = "token";
constexpr int kCommonWaresPerRegion = 3;

Stock OpeningStock() {
  Stock stock = {{{"courier", "parcel"}, 1}};
  for (const RingRegion& region : kRegions) {
    stock[{region.places[0], region.keepers_item}] = 1;
    stock[{region.places[0], region.gem}] = 1;
    stock[{region.places[0], kCommonWare}] = kCommonWaresPerRegion;
  }
  return stock;
}

std::vector<std::string> CheckStore(const std::string& location,
                                    const std::vector<TradeRecord>& records) {
  const std::unique_ptr<Store> store = OrThrow(OpenStore(location, Access::kRead));
  std::vector<v1::Row> rows;
  const absl::Status status = store->ForEachRow([&](const v1::Row& row) { rows.push_back(row); });
  std::vector<std::string> findings = Discrepancies(OpeningStock(), records, ListEntities(rows));
  if (!status.ok()) findings.emplace_back(status.message());
  const v1::AuditReport audit = OrThrow(Audit(*store));
  findings.insert(findings.end(), audit.problems().begin(), audit.problems().end());
  return findings;
}

EntityList RunningEntities(const AdminClient& admin) {
  std::vector<v1::InspectResponse> places;
  for (const RingRegion& region : kRegions) {
    for (const char* place : region.places) {
      v1::InspectRequest request;
      request.set_subject(place);
      places.push_back(OrThrow(admin.Call<v1::InspectResponse>("Inspect", request)));
    }
  }
  return ListEntities(places);
}

std::multiset<std::string> ShownByWindow(const Scene& scene) {
  std::multiset<std::string> nouns;
  for (const SceneThing& thing : scene.things()) {
    if (thing.remote && thing.holder == 0 && thing.noun != "window") nouns.insert(thing.noun);
  }
  return nouns;
}

// What stands or lies in the other regions' Places that have a window.
std::multiset<std::string> BeyondWindow(int region, const EntityList& entities) {
  std::multiset<std::string> nouns;
  for (int other = 0; other < kKeepers; ++other) {
    for (const FoundEntity& entity : entities) {
      if (other == region || entity.kind == "window") continue;
      if (entity.holder == kRegions.at(other).places[0]) nouns.insert(entity.kind);
    }
  }
  return nouns;
}

}  // namespace

std::vector<TraderConfig> RingBots() {
  const std::vector<std::string> traders = {"tinker", "tailor", "soldier",
                                            "sailor", "beggar", "thief"};
  std::vector<std::string> ring;
  std::vector<std::string> wares = {kCommonWare};
  std::vector<TraderConfig> bots;
  for (const RingRegion& region : kRegions) {
    ring.insert(ring.end(), region.places.begin(), region.places.end());
    wares.emplace_back(region.gem);
    bots.push_back({region.keeper, {region.places[0]}, {region.keepers_item}});
  }
  for (const std::string& name : traders)
    bots.push_back({name, ring, wares, traders, /*talks=*/true});
  bots.push_back({"courier", ring});
  return bots;
}

std::vector<std::string> CheckWorld(const Deployment& deployment, const TraderPool& bots) {
  std::vector<TradeRecord> records;
  for (const TraderBot& bot : bots.All()) records.push_back(bot.trader.record());
  std::vector<std::string> findings = CheckStore(deployment.store(), records);
  if (!findings.empty()) return findings;

  const EntityList running = RunningEntities(deployment.admin());
  for (const std::string& finding : Discrepancies(OpeningStock(), records, running)) {
    findings.push_back(finding + " (in memory, though the store is right)");
  }
  if (!findings.empty()) return findings;

  for (int keeper = 0; keeper < kKeepers; ++keeper) {
    const auto beyond = BeyondWindow(keeper, running);
    if (Eventually([&] { return ShownByWindow(bots[keeper].scene) == beyond; })) continue;
    findings.push_back(
        fmt::format("out of date: the {}'s window shows {}, instead of {}", bots[keeper].name(),
                    fmt::join(ShownByWindow(bots[keeper].scene), " "), fmt::join(beyond, " ")));
  }
  return findings;
}

}  // namespace umwelt::load
