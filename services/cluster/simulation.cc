#include "services/cluster/simulation.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "services/cluster/life_tally.h"
#include "services/cluster/node.h"
#include "services/logging/script_log.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

// A simulation has one thread.
class SimulationMeter final : public Meter {
 public:
  SimulationMeter(const SimulationOptions& options, v1::SimulationReport& report)
      : options_(options), report_(report) {}

  void Count(Counter counter, uint64_t amount) override {
    const auto more = static_cast<double>(amount);
    if (counter == Counter::kBrainCycles) report_.set_brain_cycles(report_.brain_cycles() + more);
    if (counter == Counter::kCrossings) report_.set_crossings(report_.crossings() + more);
    if (counter == Counter::kBirths) report_.set_births(report_.births() + more);
    if (counter == Counter::kDeaths) report_.set_deaths(report_.deaths() + more);
  }
  void DialogHeard(const v1::DialogTrace& trace) override {
    report_.set_dialogs(report_.dialogs() + 1);
    if (!trace.causes().empty()) report_.set_misunderstandings(report_.misunderstandings() + 1);
    if (options_.heard) options_.heard(trace);
  }
  void ScriptNoted(const ScriptNote& note) override {
    if (!FaultLabel(note).empty()) report_.set_script_faults(report_.script_faults() + 1);
    script_log_.Write(note);
  }

  void Chronicled(const v1::ChronicleEntry& entry) override {
    lives_.Add(entry);
    if (options_.chronicled) options_.chronicled(entry);
  }

  const LifeTally& lives() const { return lives_; }

 private:
  const SimulationOptions& options_;
  v1::SimulationReport& report_;
  ScriptLog script_log_;
  LifeTally lives_{RuntimeOptions().virtual_origin};
};

// Births and deaths are hard changes, so the store is never behind on them.
absl::StatusOr<Headcount> CountCreatures(const v1::World& content, Writer& writer) {
  std::set<std::string_view> creatures;
  for (const v1::Kind& kind : content.kinds()) {
    if (kind.creature()) creatures.insert(kind.key());
  }
  Headcount living;
  absl::Status read = writer.Call([&](Store& store) {
    return store.ForEachRow([&](const v1::Row& row) {
      if (creatures.contains(row.state().kind()) && !row.state().dead())
        living[row.state().kind()].insert(EntityId{row.id()});
    });
  });
  if (!read.ok()) return read;
  return living;
}

absl::Status RunForSpan(Node& node, Writer& writer, const SimulationOptions& options) {
  for (Millis elapsed(0);;) {
    const bool over = elapsed >= options.span;
    if (options.census && (over || elapsed % options.census_interval == Millis(0))) {
      const absl::StatusOr<Headcount> living = CountCreatures(*node.Content(), writer);
      if (!living.ok()) return living.status();
      options.census(elapsed, *living);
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
  auto opened = OpenStore(kInMemory, Access::kServe);
  if (!opened.ok()) return opened.status();
  v1::SimulationReport report;
  SimulationMeter meter(options, report);
  Writer writer(*std::move(opened), Writer::Mode::kInline, meter);
  auto node = Node::Start("simulation", content, writer, meter,
                          {.scheduler = RuntimeOptions::Scheduler::kVirtual,
                           .seed = options.seed,
                           .max_queued_thoughts = std::numeric_limits<int64_t>::max()});
  if (!node.ok()) return node.status();
  absl::Status status = RunForSpan(**node, writer, options);
  status.Update((*node)->Stop(Millis(0)));

  uint64_t digest = 0;
  status.Update(writer.Call([&](Store& store) {
    return store.ForEachRow(
        [&](const v1::Row& row) { digest = Mix(digest, StableHash(row.SerializeAsString())); });
  }));
  const absl::StatusOr<Headcount> living = CountCreatures(content, writer);
  status.Update(living.status());
  if (!status.ok()) return status;

  report.set_digest(fmt::format("{:016x}", digest));
  for (const auto& [kind, ids] : *living) {
    report.set_creatures(report.creatures() + ids.size());
    (*report.mutable_population())[kind] = ids.size();
  }
  meter.lives().Report(content, report);
  return report;
}

}  // namespace umwelt
