#include "loadtest/bench/server_monitor.h"

#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "loadtest/harness/node/node_process.h"
#include "loadtest/harness/node/require.h"

namespace umwelt::load {
namespace {

constexpr std::chrono::seconds kFetchTimeout(60);

struct MetricField {
  const char* series;
  double (v1::ServerSample::*get)() const;
  void (v1::ServerSample::*set)(double);
  bool is_gauge = false;
};

using Server = v1::ServerSample;
constexpr auto kMetricFields = std::to_array<MetricField>({
    {"umwelt_brain_cycles_total", &Server::brain_cycles, &Server::set_brain_cycles},
    {"umwelt_beats_total", &Server::beats, &Server::set_beats},
    {"umwelt_beats_skipped_total", &Server::beats_shed, &Server::set_beats_shed},
    {"umwelt_beat_lateness_seconds_bucket{le=\"0.1\"}", &Server::beats_on_time,
     &Server::set_beats_on_time},
    {"umwelt_peer_messages_total", &Server::peer_messages, &Server::set_peer_messages},
    {"umwelt_crossings_total", &Server::crossings, &Server::set_crossings},
    {"umwelt_creatures", &Server::creatures, &Server::set_creatures, true},
});

}  // namespace

void ServerMonitor::OnStart() {
  std::cerr << fmt::format("  measuring pid {}\n", fmt::join(pids_, ","));
  cpu_seconds_ = CpuSeconds();
  fetching_ = std::async(std::launch::async, &ServerMonitor::FetchTotals, this);
}

void ServerMonitor::OnSecond(v1::LoadSample& sample, Schedule& schedule) {
  const double before = std::exchange(cpu_seconds_, CpuSeconds());
  sample.mutable_server()->set_cpu_seconds(cpu_seconds_ - before);
  sample.mutable_server()->set_resident_mb(ResidentMb());
  // A server that has stalled must not hold up the bots. Its counters are taken as unchanged.
  if (totals_.empty() || fetching_.wait_for(Millis(0)) == std::future_status::ready) {
    totals_.push_back(fetching_.get());
    fetching_ = std::async(std::launch::async, &ServerMonitor::FetchTotals, this);
  } else {
    totals_.push_back(totals_.back());
  }
  if (sample.second() > 1)
    AddCounts(static_cast<int>(sample.second()) - 1, *sample.mutable_server());
  ProgressPrinter::OnSecond(sample, schedule);
}

v1::LoadReport ServerMonitor::Complete(v1::LoadReport run) {
  totals_.push_back(fetching_.get());
  for (v1::LoadSample& sample : *run.mutable_samples()) {
    AddCounts(static_cast<int>(sample.second()), *sample.mutable_server());
  }
  return run;
}

v1::LoadReport ServerMonitor::Watch(Schedule schedule) {
  const Instant start = SteadyClock::now() + std::chrono::seconds(schedule.warm_up_seconds);
  std::this_thread::sleep_until(start);
  OnStart();
  v1::LoadReport run;
  run.set_seconds(schedule.seconds);
  for (int second = 1; second <= schedule.seconds; ++second) {
    std::this_thread::sleep_until(start + std::chrono::seconds(second));
    v1::LoadSample& sample = *run.add_samples();
    sample.set_second(second);
    OnSecond(sample, schedule);
  }
  return Complete(std::move(run));
}

double ServerMonitor::ResidentMb() const {
  double bytes = 0;
  for (const pid_t pid : pids_) {
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped_pages >> resident_pages;
    Require(resident_pages > 0, fmt::format("server {} has ended", pid));
    bytes += resident_pages * getpagesize();
  }
  return bytes / 1e6;
}

double ServerMonitor::PeakResidentMb() const {
  double bytes = 0;
  for (const pid_t pid : pids_) {
    std::ifstream status(fmt::format("/proc/{}/status", pid));
    double kibibytes = 0;
    for (std::string word; status >> word;) {
      if (word == "VmHWM:") status >> kibibytes;
    }
    Require(kibibytes > 0, fmt::format("server {} has ended", pid));
    bytes += kibibytes * 1024;
  }
  return bytes / 1e6;
}

// User and system time, of all threads.
double ServerMonitor::CpuSeconds() const {
  double seconds = 0;
  for (const pid_t pid : pids_) {
    clockid_t clock = 0;
    timespec time{};
    Require(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0,
            fmt::format("server {} has ended", pid));
    seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
  }
  return seconds;
}

v1::ServerSample ServerMonitor::FetchTotals() const {
  v1::ServerSample totals;
  for (const std::string& address : http_addresses_) {
    const HttpReply page = HttpGet(address, "/metrics", kFetchTimeout);
    Require(page.status != 0, address + " does not give its metrics");
    for (const MetricField& metric : kMetricFields) {
      (totals.*metric.set)((totals.*metric.get)() + MetricIn(page.body, metric.series));
    }
  }
  return totals;
}

void ServerMonitor::AddCounts(int second, v1::ServerSample& sample) const {
  for (const MetricField& metric : kMetricFields) {
    const double before = metric.is_gauge ? 0 : (totals_[second - 1].*metric.get)();
    (sample.*metric.set)((totals_[second].*metric.get)() - before);
  }
}

}  // namespace umwelt::load
