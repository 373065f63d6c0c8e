#include "loadtest/bench/probe.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <httplib.h>

namespace umwelt::load {
namespace {

constexpr int kFetchTimeoutSeconds = 60;

struct Tally {
  const char* series;
  double (v1::ServerSample::*get)() const;
  void (v1::ServerSample::*set)(double);
  bool is_gauge = false;
};

using Server = v1::ServerSample;
constexpr auto kTallies = std::to_array<Tally>({
    {"umwelt_brain_cycles_total", &Server::brain_cycles, &Server::set_brain_cycles},
    {"umwelt_beats_total", &Server::beats, &Server::set_beats},
    {"umwelt_beats_skipped_total", &Server::beats_shed, &Server::set_beats_shed},
    {"umwelt_beat_lateness_seconds_bucket{le=\"0.1\"}", &Server::beats_on_time,
     &Server::set_beats_on_time},
    {"umwelt_peer_messages_total", &Server::peer_messages, &Server::set_peer_messages},
    {"umwelt_crossings_total", &Server::crossings, &Server::set_crossings},
    {"umwelt_creatures", &Server::creatures, &Server::set_creatures, true},
});

double ValueOf(const std::string& series, const std::string& page) {
  const std::string start = fmt::format("\n{} ", series);
  const size_t found = page.find(start);
  if (found == std::string::npos) throw std::runtime_error("the metrics lack " + series);
  return std::strtod(&page[found + start.size()], nullptr);
}

}  // namespace

void Probe::OnStart() {
  std::cerr << fmt::format("  measuring pid {}\n", fmt::join(pids_, ","));
  cpu_seconds_ = CpuSeconds();
  fetching_ = std::async(std::launch::async, &Probe::FetchTotals, this);
}

void Probe::OnSecond(v1::LoadSample& sample, Pace& pace) {
  const double before = std::exchange(cpu_seconds_, CpuSeconds());
  sample.mutable_server()->set_cpu_seconds(cpu_seconds_ - before);
  sample.mutable_server()->set_resident_mb(ResidentMb());
  // A server that has stalled must not hold up the bots. It has done nothing, as far as is known.
  if (totals_.empty() || fetching_.wait_for(Millis(0)) == std::future_status::ready) {
    totals_.push_back(fetching_.get());
    fetching_ = std::async(std::launch::async, &Probe::FetchTotals, this);
  } else {
    totals_.push_back(totals_.back());
  }
  if (sample.second() > 1)
    AddCounts(static_cast<int>(sample.second()) - 1, *sample.mutable_server());
  Progress::OnSecond(sample, pace);
}

v1::LoadReport Probe::Complete(v1::LoadReport run) {
  totals_.push_back(fetching_.get());
  for (v1::LoadSample& sample : *run.mutable_samples()) {
    AddCounts(static_cast<int>(sample.second()), *sample.mutable_server());
  }
  return run;
}

v1::LoadReport Probe::Watch(Pace pace) {
  const Instant start = SteadyClock::now() + std::chrono::seconds(pace.warm_up_seconds);
  std::this_thread::sleep_until(start);
  OnStart();
  v1::LoadReport run;
  run.set_seconds(pace.seconds);
  for (int second = 1; second <= pace.seconds; ++second) {
    std::this_thread::sleep_until(start + std::chrono::seconds(second));
    v1::LoadSample& sample = *run.add_samples();
    sample.set_second(second);
    OnSecond(sample, pace);
  }
  return Complete(std::move(run));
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

v1::ServerSample Probe::FetchTotals() const {
  v1::ServerSample totals;
  for (const std::string& address : http_addresses_) {
    httplib::Client client("http://" + address);
    client.set_read_timeout(kFetchTimeoutSeconds);
    client.set_default_headers({{"Accept-Encoding", "identity"}});
    const httplib::Result page = client.Get("/metrics");
    if (!page) throw std::runtime_error(address + " does not give its metrics");
    for (const Tally& tally : kTallies) {
      (totals.*tally.set)((totals.*tally.get)() + ValueOf(tally.series, page->body));
    }
  }
  return totals;
}

void Probe::AddCounts(int second, v1::ServerSample& sample) const {
  for (const Tally& tally : kTallies) {
    const double before = tally.is_gauge ? 0 : (totals_[second - 1].*tally.get)();
    (sample.*tally.set)((totals_[second].*tally.get)() - before);
  }
}

double PercentOnTime(const v1::LoadReport& run) {
  return 100 * Sum(run, &Server::beats_on_time) /
         (Sum(run, &Server::beats) + Sum(run, &Server::beats_shed));
}

double PeakMb(const v1::LoadReport& run) {
  double peak = 0;
  for (const v1::LoadSample& each : run.samples())
    peak = std::max(peak, each.server().resident_mb());
  return peak;
}

double Mean(const v1::LoadReport& run, double (v1::ServerSample::*field)() const) {
  return Sum(run, field) / run.samples_size();
}

v1::LoadReport Stretch(const v1::LoadReport& run, int from, int to) {
  v1::LoadReport stretch;
  for (int i = std::max(from, 0); i < std::min(to, run.samples_size()); ++i) {
    *stretch.add_samples() = run.samples(i);
  }
  return stretch;
}

}  // namespace umwelt::load
