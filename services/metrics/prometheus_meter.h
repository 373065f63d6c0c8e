// A node's metrics, under the names that Prometheus scrapes. docs/metrics.md lists them.
#pragma once

#include <memory>
#include <string>

#include "actors/meter.h"

namespace umwelt {

class PrometheusMeter final : public Meter {
 public:
  PrometheusMeter();
  ~PrometheusMeter() override;

  void Count(Counter counter, uint64_t amount) override;
  void Adjust(Gauge gauge, int64_t change) override;
  void Observe(Timing timing, Seconds time) override;
  void CommandAnswered(std::string_view verb, std::string_view outcome, Seconds latency) override;
  void StreamClosed(std::string_view reason) override;
  void DialogHeard(const v1::DialogTrace& trace) override;
  void ScriptNoted(const ScriptNote& note) override;

  // The body of /metrics, in Prometheus's text format.
  std::string Exposition() const;

 private:
  struct Instruments;
  std::unique_ptr<Instruments> instruments_;
};

}  // namespace umwelt
