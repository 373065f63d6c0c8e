// Measures servers from outside while a run goes on.
#pragma once

#include <sys/types.h>

#include <future>
#include <string>
#include <vector>

#include "loadtest/swarm/summary.h"

namespace umwelt::load {

// Adds the processes' CPU time and memory to each sample, and what their metrics have counted.
class Probe : public Progress {
 public:
  explicit Probe(std::vector<pid_t> pids, std::vector<std::string> http_addresses = {})
      : pids_(std::move(pids)), http_addresses_(std::move(http_addresses)) {}

  void OnStart() override;
  // The metrics are fetched on the side, or the bots would wait for them. So a sample gets those of
  // the second before it, until the run is `Complete`d.
  void OnSecond(v1::LoadSample& sample, Pace& pace) override;
  v1::LoadReport Complete(v1::LoadReport run);

  // With no bots.
  v1::LoadReport Watch(Pace pace);

  double ResidentMb() const;

 private:
  double CpuSeconds() const;
  v1::ServerSample FetchTotals() const;
  void AddCounts(int second, v1::ServerSample& sample) const;

  const std::vector<pid_t> pids_;
  const std::vector<std::string> http_addresses_;
  double cpu_seconds_ = 0;
  // At the start, and then after each second.
  std::vector<v1::ServerSample> totals_;
  std::future<v1::ServerSample> fetching_;
};

// From 0 to 100. A beat that was shed counts as late.
double PercentOnTime(const v1::LoadReport& run);
double PeakMb(const v1::LoadReport& run);
double Mean(const v1::LoadReport& run, double (v1::ServerSample::*field)() const);

// The samples after `from` seconds, up to `to`.
v1::LoadReport Stretch(const v1::LoadReport& run, int from, int to);

}  // namespace umwelt::load
