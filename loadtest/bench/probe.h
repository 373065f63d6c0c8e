// Measures servers from outside while a run goes on.
#pragma once

#include <sys/types.h>

#include <functional>
#include <vector>

#include "loadtest/swarm/summary.h"

namespace umwelt::load {

// Adds the processes' CPU time and memory to each sample.
class Probe : public Progress {
 public:
  explicit Probe(std::vector<pid_t> pids) : pids_(std::move(pids)) {}

  void OnStart() override;
  void OnSecond(v1::LoadSample& sample, Pace& pace) override;

  double ResidentMb() const;

 private:
  double CpuSeconds() const;

  const std::vector<pid_t> pids_;
  double cpu_seconds_ = 0;
};

// The sum, over a run's samples, of a field of them or of their `server`.
double Sum(const v1::LoadReport& run, double (v1::LoadSample::*field)() const);
double Sum(const v1::LoadReport& run, double (v1::ServerSample::*field)() const);

}  // namespace umwelt::load
