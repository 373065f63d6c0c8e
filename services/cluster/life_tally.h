// Counts a simulation's births and deaths, to say what became of a kind.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

class LifeTally {
 public:
  explicit LifeTally(Time start) : start_(start) {}

  void Add(const v1::ChronicleEntry& entry);

  // Fills in `deaths_by_cause` and `extinctions`. The report must have its `population`.
  void Report(const v1::World& world, v1::SimulationReport& report) const;

 private:
  struct OfKind {
    int64_t births = 0;
    Millis last_birth{0};
    Millis last_death{0};
    // By cause, and then by the killer's kind, which may be empty.
    std::map<std::pair<std::string, std::string>, int64_t> deaths;
  };

  std::string Explain(const v1::World& world, const v1::Kind& kind,
                      const v1::SimulationReport& report) const;
  std::string WhyHungry(const v1::World& world, const v1::Kind& kind,
                        const v1::SimulationReport& report) const;

  const Time start_;
  std::map<std::string, OfKind> kinds_;
};

}  // namespace umwelt
