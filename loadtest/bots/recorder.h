// Collects the counts and latencies of one run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "actors/platform/clock.h"
#include "loadtest/bots/latency_histogram.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {

class Recorder {
 public:
  // Commands that were due before `start` are warm-up, and count towards no latency.
  void MeasureFrom(Instant start) { start_ = start; }

  void Sent(Instant due, Instant now);
  void Answered(Instant due, Instant now);
  // A lost command counts with the time that it has waited.
  void Unanswered(Instant due, Instant now);
  void Delivered(Instant due, Instant now);
  void Received(size_t bytes, int percepts);

  void Refused(const std::string& outcome) { ++(*report_.mutable_refusals())[outcome]; }
  void Expect(uint64_t count);
  void AddLoss(uint64_t count, const std::string& problem);
  void AddError(const std::string& problem);

  // What has happened since the last call.
  v1::LoadSample TakeSample();

  // For the fields that a scenario fills in itself.
  v1::LoadReport& report() { return report_; }
  v1::LoadReport Finish();

 private:
  static constexpr int kMaxProblems = 10;

  void AddProblem(const std::string& problem);

  Instant start_ = Instant::max();
  // The counts since the last sample.
  v1::LoadSample sample_;
  LatencyHistogram lags_, results_, deliveries_, recent_results_, recent_deliveries_;
  v1::LoadReport report_;
};

}  // namespace umwelt::load
