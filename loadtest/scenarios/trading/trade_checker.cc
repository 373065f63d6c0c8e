#include "loadtest/bots/checker.h"

#include <map>
#include <set>

#include <fmt/format.h>

namespace umwelt::bots {
namespace {

using Findings = std::vector<std::string>;

void CheckCharacter(const Record& record, const Census& census, Findings& findings) {
  findings.insert(findings.end(), record.complaints.begin(), record.complaints.end());
  std::vector<std::string> places;
  for (const Sighting& sighting : census) {
    if (sighting.kind != record.name) continue;
    places.push_back(sighting.holder);
    if (sighting.last_command_id.value_or(record.last_hard_id) < record.last_hard_id) {
      findings.push_back(fmt::format("lost: {}'s last command is {}, but {} was acknowledged",
                                     record.name, *sighting.last_command_id, record.last_hard_id));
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

void CheckWare(const std::string& ware, const Stock& recorded, const Census& census,
               Findings& findings) {
  struct Count {
    int found = 0;
    int due = 0;
  };
  Count total;
  std::map<std::string, Count> by_holder;
  for (const auto& [holding, count] : recorded) {
    if (holding.ware != ware) continue;
    by_holder[holding.holder].due = count;
    total.due += count;
  }
  for (const Sighting& sighting : census) {
    if (sighting.kind != ware) continue;
    ++by_holder[sighting.holder].found;
    ++total.found;
  }
  if (total.found != total.due) {
    findings.push_back(fmt::format("{}: the world has {} of {}, but began with {}",
                                   total.found > total.due ? "doubled" : "missing", total.found,
                                   ware, total.due));
    return;
  }
  for (const auto& [holder, count] : by_holder) {
    if (count.found == count.due) continue;
    findings.push_back(fmt::format("lost or made twice: {} has {} of {}, but trades left it {}",
                                   holder, count.found, ware, count.due));
  }
}

}  // namespace

Census CensusOf(std::span<const v1::Row> rows) {
  std::map<uint64_t, std::string> names;
  for (const v1::Row& row : rows) {
    names[row.id()] = row.state().has_place() ? row.state().place().key() : row.state().kind();
  }
  Census census;
  for (const v1::Row& row : rows) {
    if (row.state().has_place()) continue;
    const auto holder = names.find(row.parent());
    Sighting& sighting = census.emplace_back();
    sighting.kind = row.state().kind();
    sighting.holder = holder != names.end() ? holder->second : "nothing";
    if (row.state().has_character()) {
      sighting.last_command_id = row.state().character().log().last_id();
    }
  }
  return census;
}

Census CensusOf(std::span<const v1::InspectResponse> places) {
  Census census;
  for (const v1::InspectResponse& place : places) {
    std::map<uint64_t, std::string> names = {{0, place.place()}};
    for (const v1::EntityReport& entity : place.entities()) {
      names.emplace(entity.id(), entity.kind());
      census.push_back({entity.kind(), names[entity.holder()]});
    }
  }
  return census;
}

std::vector<std::string> Discrepancies(const Stock& opening, std::span<const Record> records,
                                       const Census& census) {
  Findings findings;
  Stock recorded = opening;
  for (const Record& record : records) {
    CheckCharacter(record, census, findings);
    for (const auto& [holding, change] : record.transfers) recorded[holding] += change;
  }
  std::set<std::string> wares;
  for (const auto& [holding, count] : recorded) wares.insert(holding.ware);
  for (const std::string& ware : wares) CheckWare(ware, recorded, census, findings);
  return findings;
}

}  // namespace umwelt::bots
