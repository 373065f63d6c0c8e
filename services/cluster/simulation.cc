#include "services/cluster/simulation.h"

#include <limits>
#include <map>

#include <fmt/format.h>

#include "services/cluster/node.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

// A simulation has one thread.
class Tally final : public Meter {
 public:
  void Count(Counter counter, uint64_t amount) override { counts_[counter] += amount; }
  double operator[](Counter counter) { return static_cast<double>(counts_[counter]); }

 private:
  std::map<Counter, uint64_t> counts_;
};

}  // namespace

absl::StatusOr<v1::SimulationReport> Simulate(const v1::World& content, Millis span,
                                              uint64_t seed) {
  auto opened = OpenStore(":memory:", Access::kServe);
  if (!opened.ok()) return opened.status();
  Tally tally;
  Writer writer(*std::move(opened), Writer::Mode::kInline, tally);
  auto node = Node::Start("simulation", content, writer, tally,
                          {.scheduler = StageOptions::Scheduler::kVirtual,
                           .seed = seed,
                           .max_queued_thoughts = std::numeric_limits<int64_t>::max()});
  if (!node.ok()) return node.status();
  (*node)->stage().Advance(span);
  if (absl::Status stopped = (*node)->Stop(Millis(0)); !stopped.ok()) return stopped;

  std::map<std::string, bool> is_creature;
  for (const v1::Kind& kind : content.kinds()) is_creature[kind.key()] = kind.creature();
  v1::SimulationReport report;
  uint64_t digest = 0;
  absl::Status read = writer.Call([&](Store& store) {
    return store.ForEachRow([&](const v1::Row& row) {
      digest = Mix(digest, StableHash(row.SerializeAsString()));
      if (!is_creature[row.state().kind()]) return;
      report.set_creatures(report.creatures() + 1);
      ++(*report.mutable_population())[row.state().kind()];
    });
  });
  if (!read.ok()) return read;
  report.set_digest(fmt::format("{:016x}", digest));
  report.set_brain_cycles(tally[Counter::kBrainCycles]);
  report.set_crossings(tally[Counter::kCrossings]);
  return report;
}

}  // namespace umwelt
