// Keeps the figures of one run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "loadtest/swarm/latencies.h"
#include "services/system/clock.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

class Recorder {
 public:
  // What was due before this is warm-up, and counts towards no latency.
  void MeasureFrom(Instant start) { start_ = start; }

  void Sent(Instant due, Instant now);
  void Answered(Instant due, Instant now);
  // It is lost, and has waited at least so long.
  void Unanswered(Instant due, Instant now);
  void Delivered(Instant due, Instant now);
  void Received(size_t bytes, int percepts);

  void Refused(const std::string& outcome) { ++(*report_.mutable_refusals())[outcome]; }
  void Expect(uint64_t count);
  void Lose(uint64_t count, const std::string& problem);
  void Err(const std::string& problem);

  // What has happened since the last call.
  v1::LoadSample TakeSample();

  // For what only a scenario knows.
  v1::LoadReport& report() { return report_; }
  v1::LoadReport Finish();

 private:
  static constexpr int kMaxProblems = 10;

  struct Counts {
    double commands = 0, results = 0, percepts = 0, frames = 0, deliveries = 0;
  };

  void Note(const std::string& problem);

  Instant start_ = Instant::max();
  Counts all_, sampled_;
  double bytes_ = 0;
  Latencies lags_, results_, deliveries_, recent_results_, recent_deliveries_;
  v1::LoadReport report_;
};

}  // namespace umwelt::load
