#include "services/cluster/simulation.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "services/cluster/node.h"
#include "services/logging/script_log.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

// A simulation has one thread.
class Tally final : public Meter {
 public:
  explicit Tally(const SimulationOptions& options) : options_(options) {}

  void Count(Counter counter, uint64_t amount) override { counts_[counter] += amount; }
  void DialogHeard(const v1::DialogTrace& trace) override {
    ++dialogs_;
    misunderstandings_ += trace.causes().empty() ? 0 : 1;
    if (options_.heard) options_.heard(trace);
  }
  void ScriptNoted(const ScriptNote& note) override {
    script_faults_ += FaultOf(note).empty() ? 0 : 1;
    script_log_.Write(note);
  }

  void WriteTo(v1::SimulationReport& report) {
    report.set_brain_cycles(static_cast<double>(counts_[Counter::kBrainCycles]));
    report.set_crossings(static_cast<double>(counts_[Counter::kCrossings]));
    report.set_births(static_cast<double>(counts_[Counter::kBirths]));
    report.set_deaths(static_cast<double>(counts_[Counter::kDeaths]));
    report.set_script_faults(script_faults_);
    report.set_dialogs(dialogs_);
    report.set_misunderstandings(misunderstandings_);
  }

 private:
  const SimulationOptions& options_;
  std::map<Counter, uint64_t> counts_;
  ScriptLog script_log_;
  double script_faults_ = 0;
  double dialogs_ = 0;
  double misunderstandings_ = 0;
};

// Births and deaths are hard changes, so the store is never behind on them.
absl::StatusOr<Headcount> CountHeads(const v1::World& content, Writer& writer) {
  std::set<std::string_view> creatures;
  for (const v1::Kind& kind : content.kinds()) {
    if (kind.creature()) creatures.insert(kind.key());
  }
  Headcount heads;
  absl::Status read = writer.Call([&](Store& store) {
    return store.ForEachRow([&](const v1::Row& row) {
      if (creatures.contains(row.state().kind()) && !row.state().dead())
        heads[row.state().kind()].insert(EntityId{row.id()});
    });
  });
  if (!read.ok()) return read;
  return heads;
}

absl::Status LetTimePass(Node& node, Writer& writer, const SimulationOptions& options) {
  for (Millis elapsed(0);;) {
    const bool over = elapsed >= options.span;
    if (options.census && (over || elapsed % options.census_interval == Millis(0))) {
      const absl::StatusOr<Headcount> heads = CountHeads(*node.Content(), writer);
      if (!heads.ok()) return heads.status();
      options.census(elapsed, *heads);
    }
    if (over) return absl::OkStatus();
    const Millis step = std::min<Millis>(std::chrono::seconds(1), options.span - elapsed);
    node.runtime().Advance(step);
    elapsed += step;
    if (options.progress) options.progress(elapsed);
  }
}

}  // namespace

absl::StatusOr<v1::SimulationReport> Simulate(const v1::World& content,
                                              const SimulationOptions& options) {
  auto opened = OpenStore(":memory:", Access::kServe);
  if (!opened.ok()) return opened.status();
  Tally tally(options);
  Writer writer(*std::move(opened), Writer::Mode::kInline, tally);
  auto node = Node::Start("simulation", content, writer, tally,
                          {.scheduler = RuntimeOptions::Scheduler::kVirtual,
                           .seed = options.seed,
                           .max_queued_thoughts = std::numeric_limits<int64_t>::max()});
  if (!node.ok()) return node.status();
  absl::Status status = LetTimePass(**node, writer, options);
  status.Update((*node)->Stop(Millis(0)));

  uint64_t digest = 0;
  status.Update(writer.Call([&](Store& store) {
    return store.ForEachRow(
        [&](const v1::Row& row) { digest = Mix(digest, StableHash(row.SerializeAsString())); });
  }));
  const absl::StatusOr<Headcount> heads = CountHeads(content, writer);
  status.Update(heads.status());
  if (!status.ok()) return status;

  v1::SimulationReport report;
  report.set_digest(fmt::format("{:016x}", digest));
  for (const auto& [kind, ids] : *heads) {
    report.set_creatures(report.creatures() + ids.size());
    (*report.mutable_population())[kind] = ids.size();
  }
  tally.WriteTo(report);
  return report;
}

}  // namespace umwelt
