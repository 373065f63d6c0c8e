#include "loadtest/bench/probe.h"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace umwelt::load {

void Probe::OnStart() {
  std::cerr << fmt::format("  measuring pid {}\n", fmt::join(pids_, ","));
  cpu_seconds_ = CpuSeconds();
}

void Probe::OnSecond(v1::LoadSample& sample, Pace& pace) {
  const double before = std::exchange(cpu_seconds_, CpuSeconds());
  sample.mutable_server()->set_cpu_seconds(cpu_seconds_ - before);
  sample.mutable_server()->set_resident_mb(ResidentMb());
  Progress::OnSecond(sample, pace);
}

double Probe::ResidentMb() const {
  double bytes = 0;
  for (const pid_t pid : pids_) {
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped_pages >> resident_pages;
    if (resident_pages == 0) throw std::runtime_error(fmt::format("server {} has ended", pid));
    bytes += resident_pages * getpagesize();
  }
  return bytes / 1e6;
}

// User and system time, of all threads.
double Probe::CpuSeconds() const {
  double seconds = 0;
  for (const pid_t pid : pids_) {
    clockid_t clock = 0;
    timespec time{};
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
      throw std::runtime_error(fmt::format("server {} has ended", pid));
    }
    seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
  }
  return seconds;
}

double Sum(const v1::LoadReport& run, double (v1::LoadSample::*field)() const) {
  double sum = 0;
  for (const v1::LoadSample& sample : run.samples()) sum += (sample.*field)();
  return sum;
}

double Sum(const v1::LoadReport& run, double (v1::ServerSample::*field)() const) {
  double sum = 0;
  for (const v1::LoadSample& sample : run.samples()) sum += (sample.server().*field)();
  return sum;
}

}  // namespace umwelt::load
