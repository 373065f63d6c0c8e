// Turns the samples of a run into a benchmark's figures.
#pragma once

#include <algorithm>
#include <string>

#include "loadtest/reports/text_report.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

class BenchResults {
 public:
  explicit BenchResults(v1::Benchmark& benchmark) : benchmark_(benchmark) {}

  void Report(const std::string& name, double value, const std::string& unit = "") {
    *benchmark_.add_figures() = MakeFigure(name, value, unit);
  }

  // Each of these reports a figure with its goal.
  void AtMost(double limit, const std::string& name, double value, const std::string& unit = "") {
    AddWithGoal(MakeFigure(name, value, unit), "at most " + Rounded(limit), value <= limit);
  }
  void Under(double limit, const std::string& name, double value, const std::string& unit = "") {
    AddWithGoal(MakeFigure(name, value, unit), "under " + Rounded(limit), value < limit);
  }
  void AtLeast(double limit, const std::string& name, double value, const std::string& unit = "") {
    AddWithGoal(MakeFigure(name, value, unit), "at least " + Rounded(limit), value >= limit);
  }

  void AddRun(const std::string& label, const v1::LoadReport& run) {
    v1::BenchRun& added = *benchmark_.add_runs();
    added.set_label(label);
    *added.mutable_load() = run;
  }
  void Skip(const std::string& why) { benchmark_.set_skipped(why); }

 private:
  void AddWithGoal(const v1::Figure& figure, const std::string& goal, bool met) {
    v1::Figure& added = *benchmark_.add_figures() = figure;
    added.set_goal(goal);
    added.set_missed(!met);
  }

  v1::Benchmark& benchmark_;
};

inline double Sum(const v1::LoadReport& run, double (v1::LoadSample::*field)() const) {
  double sum = 0;
  for (const v1::LoadSample& sample : run.samples()) sum += (sample.*field)();
  return sum;
}

inline double Sum(const v1::LoadReport& run, double (v1::ServerSample::*field)() const) {
  double sum = 0;
  for (const v1::LoadSample& sample : run.samples()) sum += (sample.server().*field)();
  return sum;
}

inline double Mean(const v1::LoadReport& run, double (v1::ServerSample::*field)() const) {
  return Sum(run, field) / run.samples_size();
}

// From 0 to 100. A beat that was shed counts as late.
inline double PercentOnTime(const v1::LoadReport& run) {
  return 100 * Sum(run, &v1::ServerSample::beats_on_time) /
         (Sum(run, &v1::ServerSample::beats) + Sum(run, &v1::ServerSample::beats_shed));
}

inline double PeakMb(const v1::LoadReport& run) {
  double peak = 0;
  for (const v1::LoadSample& each : run.samples())
    peak = std::max(peak, each.server().resident_mb());
  return peak;
}

// The samples after `from` seconds, up to `to`.
inline v1::LoadReport SliceOf(const v1::LoadReport& run, int from, int to) {
  v1::LoadReport slice;
  for (int i = from; i < std::min(to, run.samples_size()); ++i)
    *slice.add_samples() = run.samples(i);
  return slice;
}

}  // namespace umwelt::load
