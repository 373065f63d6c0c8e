#include "loadtest/bots/recorder.h"

#include <utility>

namespace umwelt::load {
namespace {

void AddQuantiles(const LatencyHistogram& latencies,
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
  sample_.set_commands(sample_.commands() + 1);
  if (due >= start_) lags_.Add(now - due);
}

void Recorder::Answered(Instant due, Instant now) {
  sample_.set_results(sample_.results() + 1);
  if (due < start_) return;
  results_.Add(now - due);
  recent_results_.Add(now - due);
}

void Recorder::Unanswered(Instant due, Instant now) {
  if (due >= start_) results_.Add(now - due);
}

void Recorder::Delivered(Instant due, Instant now) {
  sample_.set_deliveries(sample_.deliveries() + 1);
  if (due < start_) return;
  deliveries_.Add(now - due);
  recent_deliveries_.Add(now - due);
}

void Recorder::Received(size_t bytes, int percepts) {
  sample_.set_frames(sample_.frames() + 1);
  sample_.set_percepts(sample_.percepts() + percepts);
  sample_.set_bytes(sample_.bytes() + static_cast<double>(bytes));
}

void Recorder::Expect(uint64_t count) {
  report_.set_expected(report_.expected() + static_cast<double>(count));
}

void Recorder::AddLoss(uint64_t count, const std::string& problem) {
  report_.set_lost(report_.lost() + static_cast<double>(count));
  AddProblem(problem);
}

void Recorder::AddError(const std::string& problem) {
  report_.set_errors(report_.errors() + 1);
  AddProblem(problem);
}

v1::LoadSample Recorder::TakeSample() {
  v1::LoadSample sample = std::exchange(sample_, {});
  report_.set_commands(report_.commands() + sample.commands());
  report_.set_percepts(report_.percepts() + sample.percepts());
  report_.set_frames(report_.frames() + sample.frames());
  report_.set_bytes(report_.bytes() + sample.bytes());
  report_.set_deliveries(report_.deliveries() + sample.deliveries());
  sample.set_p50_ms(recent_results_.Milliseconds(0.5));
  sample.set_p99_ms(recent_results_.Milliseconds(0.99));
  sample.set_delivery_p99_ms(recent_deliveries_.Milliseconds(0.99));
  recent_results_ = recent_deliveries_ = {};
  return sample;
}

v1::LoadReport Recorder::Finish() {
  TakeSample();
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

void Recorder::AddProblem(const std::string& problem) {
  if (report_.problems_size() < kMaxProblems) report_.add_problems(problem);
}

}  // namespace umwelt::load
