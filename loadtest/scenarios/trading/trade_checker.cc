#include "loadtest/scenarios/trading/trade_checker.h"

#include <map>
#include <set>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

using Findings = std::vector<std::string>;

void CheckCharacter(const TradeRecord& record, const EntityList& entities, Findings& findings) {
  findings.insert(findings.end(), record.problems.begin(), record.problems.end());
  std::vector<std::string> places;
  for (const FoundEntity& entity : entities) {
    if (entity.kind != record.name) continue;
    places.push_back(entity.holder);
    if (entity.last_command_id.value_or(record.last_hard_id) < record.last_hard_id) {
      findings.push_back(fmt::format("lost: {}'s last command is {}, but {} was acknowledged",
                                     record.name, *entity.last_command_id, record.last_hard_id));
    }
  }
  if (places.empty()) {
    findings.push_back(fmt::format("missing: {} is nowhere", record.name));
  } else if (places.size() > 1) {
    findings.push_back(
        fmt::format("doubled: {} is in {}", record.name, fmt::join(places, " and ")));
  } else if (places.front() != record.place) {
    findings.push_back(fmt::format("lost or made twice: {} is in {}, but walked to {}", record.name,
                                   places.front(), record.place));
  }
}

void CheckWare(const std::string& ware, const Stock& recorded, const EntityList& entities,
               Findings& findings) {
  struct Count {
    int found = 0;
    int expected = 0;
  };
  Count total;
  std::map<std::string, Count> by_holder;
  for (const auto& [key, count] : recorded) {
    if (key.ware != ware) continue;
    by_holder[key.holder].expected = count;
    total.expected += count;
  }
  for (const FoundEntity& entity : entities) {
    if (entity.kind != ware) continue;
    ++by_holder[entity.holder].found;
    ++total.found;
  }
  if (total.found != total.expected) {
    findings.push_back(fmt::format("{}: the world has {} of {}, but began with {}",
                                   total.found > total.expected ? "doubled" : "missing",
                                   total.found, ware, total.expected));
    return;
  }
  for (const auto& [holder, count] : by_holder) {
    if (count.found == count.expected) continue;
    findings.push_back(fmt::format("lost or made twice: {} has {} of {}, but trades left it {}",
                                   holder, count.found, ware, count.expected));
  }
}

}  // namespace

EntityList ListEntities(std::span<const v1::Row> rows) {
  std::map<uint64_t, std::string> names;
  for (const v1::Row& row : rows) {
    names[row.id()] = row.state().has_place() ? row.state().place().key() : row.state().kind();
  }
  EntityList entities;
  for (const v1::Row& row : rows) {
    if (row.state().has_place()) continue;
    const auto holder = names.find(row.parent());
    FoundEntity& entity = entities.emplace_back();
    entity.kind = row.state().kind();
    entity.holder = holder != names.end() ? holder->second : "nothing";
    if (row.state().has_character()) {
      entity.last_command_id = row.state().character().log().last_id();
    }
  }
  return entities;
}

EntityList ListEntities(std::span<const v1::InspectResponse> places) {
  EntityList entities;
  for (const v1::InspectResponse& place : places) {
    std::map<uint64_t, std::string> names = {{0, place.place()}};
    for (const v1::EntityReport& entity : place.entities()) {
      names.emplace(entity.id(), entity.kind());
      entities.push_back({entity.kind(), names[entity.holder()]});
    }
  }
  return entities;
}

std::vector<std::string> Discrepancies(const Stock& opening, std::span<const TradeRecord> records,
                                       const EntityList& entities) {
  Findings findings;
  Stock recorded = opening;
  for (const TradeRecord& record : records) {
    CheckCharacter(record, entities, findings);
    for (const auto& [key, change] : record.transfers) recorded[key] += change;
  }
  std::set<std::string> wares;
  for (const auto& [key, count] : recorded) wares.insert(key.ware);
  for (const std::string& ware : wares) CheckWare(ware, recorded, entities, findings);
  return findings;
}

}  // namespace umwelt::load
