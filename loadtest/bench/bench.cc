#include "loadtest/bench/bench.h"

#include <fmt/format.h>

#include "loadtest/swarm/summary.h"

namespace umwelt::load {

void Sheet::Report(const std::string& name, double value, const std::string& unit) {
  *benchmark_.add_figures() = Reported(name, value, unit);
}

bool Sheet::AtMost(double limit, const std::string& name, double value, const std::string& unit) {
  Report(name, value, unit);
  return SetGoal("at most", limit, value <= limit);
}

bool Sheet::Under(double limit, const std::string& name, double value, const std::string& unit) {
  Report(name, value, unit);
  return SetGoal("under", limit, value < limit);
}

bool Sheet::AtLeast(double limit, const std::string& name, double value, const std::string& unit) {
  Report(name, value, unit);
  return SetGoal("at least", limit, value >= limit);
}

void Sheet::Keep(const std::string& label, const v1::LoadReport& run) {
  v1::BenchRun& kept = *benchmark_.add_runs();
  kept.set_label(label);
  *kept.mutable_load() = run;
}

bool Sheet::SetGoal(const char* relation, double limit, bool holds) {
  v1::Figure& figure = *benchmark_.mutable_figures()->rbegin();
  figure.set_goal(fmt::format("{} {}", relation, Rounded(limit)));
  figure.set_missed(!holds);
  return holds;
}

}  // namespace umwelt::load
