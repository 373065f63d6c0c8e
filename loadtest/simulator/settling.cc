#include "loadtest/simulator/settling.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>

#include "loadtest/scenarios/trading/dealing.h"
#include "services/store/audit.h"

namespace umwelt::sim {
namespace {

using Findings = std::vector<std::string>;
using Nouns = std::multiset<std::string>;

// Returns the first findings that are empty, or else the last.
Findings Eventually(Scheduler& scheduler, const std::function<Findings()>& check) {
  for (const Span until = scheduler.now() + kSettlingTime;; scheduler.Sleep(Millis(250))) {
    Findings findings = check();
    if (findings.empty() || scheduler.now() >= until) return findings;
  }
}

Findings Unsettled(Deployment& deployment) {
  Findings findings;
  std::map<ShardId, int> runners;
  std::set<uint32_t> revisions;
  for (Machine& machine : deployment.machines) {
    Node* node = machine.node();
    if (node == nullptr) return {machine.name() + " has not started"};
    const absl::Status ready = machine.process().AsItself([&] { return node->Readiness(); });
    // A drain may have outlived the call that cancels it.
    if (!ready.ok() && ready.message() != "it is draining")
      findings.push_back(fmt::format("{} is not ready: {}", machine.name(), ready.ToString()));
    if (node->peers().linked().size() + 1 != deployment.machines.size())
      findings.push_back(machine.name() + " has not one link to each other node");
    if (!node->router().Unreachable().empty())
      findings.push_back(machine.name() + " cannot reach every shard");
    revisions.insert(node->revision());
    for (const ShardId id : node->shards().All()) runners[id] += node->shards().EpochOf(id) != 0;
  }
  if (revisions.size() > 1) findings.emplace_back("the nodes run different revisions");
  for (const auto& [id, count] : runners) {
    if (count != 1) findings.push_back(fmt::format("shard {} runs on {} nodes", Raw(id), count));
  }
  for (const Bot& bot : deployment.bots) {
    if (!bot.idle()) findings.push_back(fmt::format("the {} is still waiting", bot.name()));
  }
  return findings;
}

load::EntityList WithMoorWhole(load::EntityList entities) {
  for (load::FoundEntity& entity : entities) {
    if (entity.holder.starts_with(ring::kMoor)) entity.holder = ring::kMoor;
  }
  return entities;
}

std::unique_ptr<Store> StoreOf(Deployment& deployment) {
  return OpenSimulatedStore(deployment.database.database(), std::make_unique<DatabaseLink>());
}

Findings CheckMessages(Deployment& deployment) {
  std::vector<v1::Row> rows;
  const absl::Status read =
      StoreOf(deployment)->ForEachRow([&](const v1::Row& row) { rows.push_back(row); });
  return read.ok() ? load::CheckTallies(rows) : Findings{read.ToString()};
}

Findings CheckStore(Deployment& deployment) {
  const std::unique_ptr<Store> store = StoreOf(deployment);
  std::vector<v1::Row> rows;
  absl::Status read = store->ForEachRow([&](const v1::Row& row) { rows.push_back(row); });
  const absl::StatusOr<v1::AuditReport> audit = Audit(*store);
  read.Update(audit.status());
  if (!read.ok()) return {read.ToString()};
  const load::EntityList entities = WithMoorWhole(load::ListEntities(rows));
  Findings findings = deployment.model.Discrepancies(entities);
  findings.insert(findings.end(), audit->problems().begin(), audit->problems().end());
  if (deployment.has_dealers())
    std::ranges::move(load::CheckGoods(rows), std::back_inserter(findings));
  const auto goats = std::ranges::count(entities, "goat", &load::FoundEntity::kind);
  if (goats != ring::kGoats) findings.push_back(fmt::format("the world has {} goats", goats));
  return findings;
}

absl::StatusOr<std::vector<v1::InspectResponse>> InspectPlaces(Deployment& deployment) {
  const std::vector<std::string> keys = deployment.PlaceKeys();
  std::vector<v1::InspectResponse> places(keys.size());
  absl::Status status = deployment.AnyMachine().RunAdmin([&](Node& node) {
    absl::Status first_error;
    for (size_t i = 0; i < places.size(); ++i) {
      v1::InspectRequest request;
      request.set_subject(keys[i]);
      first_error.Update(node.RunAdmin(request, places[i]));
    }
    return first_error;
  });
  if (!status.ok()) return status;
  return places;
}

// Both sides of each.
void CheckDoors(const Model& model, const std::vector<v1::InspectResponse>& places,
                Findings& findings) {
  for (const ring::Character& keeper : ring::kCharacters) {
    if (keeper.door == nullptr) continue;
    std::multiset<v1::Closure> sides;
    for (const v1::InspectResponse& place : places) {
      for (const v1::EntityReport& entity : place.entities()) {
        if (entity.kind().ends_with(keeper.door)) sides.insert(entity.closure());
      }
    }
    if (sides.size() != 2 ||
        sides.count(model.StateOfDoor(keeper.door).value_or(*sides.begin())) != 2)
      findings.push_back(fmt::format("the {} is not as the {} left it", keeper.door, keeper.name));
  }
}

// Goats never keep still, and so are left out.
bool IsCompared(const std::string& noun) {
  return std::ranges::count(ring::kWares, noun) > 0 || ring::IsModelled(noun);
}

void CheckScene(const Bot& bot, const load::EntityList& entities, Findings& findings) {
  const std::string& here =
      std::ranges::find(entities, bot.name(), &load::FoundEntity::kind)->holder;
  const auto has_window = [](const std::string& place) {
    return std::ranges::count(ring::kWindows, place) > 0;
  };
  Nouns truth;
  for (const auto& [kind, holder, last_command_id] : entities) {
    if (!IsCompared(kind) || kind == bot.name()) continue;
    if (holder == here) truth.insert(kind);
    if (holder == bot.name()) truth.insert("own " + kind);
    if (holder != here && has_window(here) && has_window(holder)) truth.insert("far " + kind);
  }
  Nouns seen;
  for (const load::SceneThing& thing : bot.scene().things()) {
    if (!IsCompared(thing.noun)) continue;
    if (thing.holder == 0) seen.insert((thing.remote ? "far " : "") + thing.noun);
    if (thing.holder == bot.scene().self().handle) seen.insert("own " + thing.noun);
  }
  if (seen == truth) return;
  findings.push_back(fmt::format("the {} in the {} perceives [{}], in place of [{}]", bot.name(),
                                 here, fmt::join(seen, ", "), fmt::join(truth, ", ")));
}

Findings CheckPlaces(Deployment& deployment) {
  const absl::StatusOr<std::vector<v1::InspectResponse>> places = InspectPlaces(deployment);
  if (!places.ok()) return {"the Places cannot be inspected: " + places.status().ToString()};
  const load::EntityList entities = WithMoorWhole(load::ListEntities(*places));
  Findings findings = deployment.model.Discrepancies(entities);
  for (std::string& finding : findings) finding += " (in memory, though the store is right)";
  if (!findings.empty()) return findings;
  CheckDoors(deployment.model, *places, findings);
  for (const Bot& bot : deployment.bots) {
    if (ring::IsModelled(bot.name())) CheckScene(bot, entities, findings);
  }
  return findings;
}

}  // namespace

Findings AwaitSettled(Deployment& deployment) {
  Findings findings = Eventually(deployment.scheduler, [&] { return Unsettled(deployment); });
  for (std::string& finding : findings) finding.insert(0, "unsettled: ");
  return findings;
}

Findings CheckOutcome(Deployment& deployment) {
  Findings stored = Eventually(deployment.scheduler, [&] { return CheckMessages(deployment); });
  if (stored.empty()) stored = CheckStore(deployment);
  if (!stored.empty()) return stored;
  return Eventually(deployment.scheduler, [&] { return CheckPlaces(deployment); });
}

}  // namespace umwelt::sim
