// Measures servers from outside while a run goes on.
#pragma once

#include <sys/types.h>

#include <future>
#include <string>
#include <utility>
#include <vector>

#include "loadtest/reports/text_report.h"

namespace umwelt::load {

// Adds the processes' CPU time and memory to each sample, and what their metrics have counted.
class ServerMonitor : public ProgressPrinter {
 public:
  explicit ServerMonitor(std::vector<pid_t> pids, std::vector<std::string> http_addresses = {})
      : pids_(std::move(pids)), http_addresses_(std::move(http_addresses)) {}

  void OnStart() override;
  // The metrics are fetched on another thread, so that the bots do not wait. A sample therefore has
  // those of the previous second, until `Complete` corrects the run.
  void OnSecond(v1::LoadSample& sample, Schedule& schedule) override;
  v1::LoadReport Complete(v1::LoadReport run);

  // Samples a run that has no bots.
  v1::LoadReport Watch(Schedule schedule);

  double ResidentMb() const;
  // Since the processes started, so it misses no peak between samples.
  double PeakResidentMb() const;
  double CpuSeconds() const;

 private:
  v1::ServerSample FetchTotals() const;
  void AddCounts(int second, v1::ServerSample& sample) const;

  const std::vector<pid_t> pids_;
  const std::vector<std::string> http_addresses_;
  double cpu_seconds_ = 0;
  // At the start, and then after each second.
  std::vector<v1::ServerSample> totals_;
  std::future<v1::ServerSample> fetching_;
};

}  // namespace umwelt::load
