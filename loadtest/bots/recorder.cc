#include "loadtest/swarm/recorder.h"

#include <utility>

namespace umwelt::load {
namespace {

void AddQuantiles(const Latencies& latencies,
                  google::protobuf::RepeatedPtrField<v1::Quantile>& quantiles) {
  if (latencies.empty()) return;
  for (const double share : {0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 1.0}) {
    v1::Quantile& quantile = *quantiles.Add();
    quantile.set_share(share);
    quantile.set_ms(latencies.Milliseconds(share));
  }
}

}  // namespace

void Recorder::Sent(Instant due, Instant now) {
  ++all_.commands;
  if (due >= start_) lags_.Add(now - due);
}

void Recorder::Answered(Instant due, Instant now) {
  ++all_.results;
  if (due < start_) return;
  results_.Add(now - due);
  recent_results_.Add(now - due);
}

void Recorder::Unanswered(Instant due, Instant now) {
  if (due >= start_) results_.Add(now - due);
}

void Recorder::Delivered(Instant due, Instant now) {
  ++all_.deliveries;
  if (due < start_) return;
  deliveries_.Add(now - due);
  recent_deliveries_.Add(now - due);
}

void Recorder::Received(size_t bytes, int percepts) {
  ++all_.frames;
  all_.percepts += percepts;
  bytes_ += static_cast<double>(bytes);
}

void Recorder::Expect(uint64_t count) {
  report_.set_expected(report_.expected() + static_cast<double>(count));
}

void Recorder::Lose(uint64_t count, const std::string& problem) {
  report_.set_lost(report_.lost() + static_cast<double>(count));
  Note(problem);
}

void Recorder::Err(const std::string& problem) {
  report_.set_errors(report_.errors() + 1);
  Note(problem);
}

v1::LoadSample Recorder::TakeSample() {
  const Counts before = std::exchange(sampled_, all_);
  v1::LoadSample sample;
  sample.set_commands(all_.commands - before.commands);
  sample.set_results(all_.results - before.results);
  sample.set_percepts(all_.percepts - before.percepts);
  sample.set_frames(all_.frames - before.frames);
  sample.set_deliveries(all_.deliveries - before.deliveries);
  sample.set_p50_ms(recent_results_.Milliseconds(0.5));
  sample.set_p99_ms(recent_results_.Milliseconds(0.99));
  sample.set_delivery_p99_ms(recent_deliveries_.Milliseconds(0.99));
  recent_results_ = recent_deliveries_ = {};
  return sample;
}

v1::LoadReport Recorder::Finish() {
  report_.set_commands(all_.commands);
  report_.set_percepts(all_.percepts);
  report_.set_frames(all_.frames);
  report_.set_bytes(bytes_);
  report_.set_deliveries(all_.deliveries);
  report_.set_p50_ms(results_.Milliseconds(0.5));
  report_.set_p99_ms(results_.Milliseconds(0.99));
  report_.set_max_ms(results_.Milliseconds(1));
  report_.set_delivery_p50_ms(deliveries_.Milliseconds(0.5));
  report_.set_delivery_p99_ms(deliveries_.Milliseconds(0.99));
  report_.set_bot_lag_p99_ms(lags_.Milliseconds(0.99));
  AddQuantiles(results_, *report_.mutable_quantiles());
  AddQuantiles(deliveries_, *report_.mutable_delivery_quantiles());
  return std::move(report_);
}

void Recorder::Note(const std::string& problem) {
  if (report_.problems_size() < kMaxProblems) report_.add_problems(problem);
}

}  // namespace umwelt::load
