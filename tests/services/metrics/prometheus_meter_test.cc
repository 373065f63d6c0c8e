#include "services/metrics/prometheus_meter.h"

#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "actors/rules/core/script_note.h"
#include "loadtest/harness/files.h"
#include "services/metrics/labelled_counters.h"
#include "umwelt/v1/dialog.pb.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

// From each line that begins with `prefix`, what follows it up to one of `ends`.
std::set<std::string> After(const std::string& prefix, const char* ends, const std::string& text) {
  std::set<std::string> found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(prefix)) continue;
    line.erase(0, prefix.size());
    found.insert(line.substr(0, line.find_first_of(ends)));
  }
  return found;
}

TEST(PrometheusMeterTest, ExposesWhatWasMeasured) {
  PrometheusMeter meter;
  meter.Count(Counter::kStimuli, 3);
  meter.Count(Counter::kStimuli, 4);
  meter.Count(Counter::kDroppedResults, 2);
  meter.Adjust(Gauge::kQueuedWrites, 5);
  meter.Adjust(Gauge::kQueuedWrites, -1);
  meter.Observe(Timing::kCommit, Meter::Seconds(0.3));
  meter.CommandAnswered("take", "ok", Meter::Seconds(0.25));
  meter.CommandAnswered("take", "ok", Meter::Seconds(0.25));
  meter.CommandAnswered("", "unknown_verb", Meter::Seconds(0));
  meter.StreamClosed("kicked");

  const std::string exposition = meter.Exposition();
  for (const std::string line :
       {"umwelt_stimuli_total 7", "umwelt_percepts_total 0",
        R"(umwelt_drops_total{what="results"} 2)", R"(umwelt_queue_depth{queue="writes"} 4)",
        R"(umwelt_commit_seconds_bucket{le="0.25"} 0)",
        R"(umwelt_commit_seconds_bucket{le="0.5"} 1)", "umwelt_command_seconds_sum 0.5",
        R"(umwelt_commands_total{outcome="ok",verb="take"} 2)",
        R"(umwelt_commands_total{outcome="unknown_verb",verb="none"} 1)",
        R"(umwelt_streams_closed_total{reason="kicked"} 1)"}) {
    EXPECT_THAT(exposition, HasSubstr("\n" + line + "\n"));
  }
}

TEST(PrometheusMeterTest, MeasuresTheProcess) {
  const std::string exposition = PrometheusMeter().Exposition();
  for (const char* name : {"process_cpu_seconds_total ", "process_resident_memory_bytes "}) {
    const std::set<std::string> values = After(name, " ", exposition);
    ASSERT_EQ(values.size(), 1);
    EXPECT_GT(std::stod(*values.begin()), 0);
  }
}

TEST(PrometheusMeterTest, LabelsAreBoundedAndNoCountIsLost) {
  PrometheusMeter meter;
  meter.StreamClosed("two\nlines\xff");
  meter.StreamClosed(std::string(1000, 'x'));
  for (size_t i = 0; i < kMaxLabelValues + 100; ++i) {
    meter.StreamClosed(std::to_string(i));
  }
  meter.StreamClosed("0");
  const std::string exposition = meter.Exposition();
  EXPECT_EQ(After("umwelt_streams_closed_total{", "}", exposition).size(), kMaxLabelValues + 1);
  EXPECT_THAT(exposition, HasSubstr("{reason=\"other\"} 102\n"));
  EXPECT_THAT(exposition, HasSubstr("{reason=\"0\"} 2\n"));
}

TEST(PrometheusMeterTest, TheManualListsExactlyWhatIsExposed) {
  PrometheusMeter meter;
  meter.CommandAnswered("look", "ok", Meter::Seconds(0));
  meter.StreamClosed("finished");
  v1::DialogTrace misheard;
  misheard.add_causes(v1::DISTORTION_MISHEARD);
  meter.DialogHeard(misheard);
  meter.ScriptNoted({});
  const std::string manual = ReadWholeFile(SourcePath("docs/metrics.md"));
  std::set<std::string> listed = After("| `", "{`", manual);
  std::erase_if(listed, [](const std::string& name) { return name.starts_with('/'); });
  EXPECT_EQ(listed, After("# TYPE ", " ", meter.Exposition()));

  for (const char* family : {"umwelt_drops_total{what=\"", "umwelt_queue_depth{queue=\""}) {
    for (const std::string& value : After(family, "\"", meter.Exposition())) {
      EXPECT_THAT(manual, HasSubstr("`" + value + "`"));
    }
  }
}

}  // namespace
}  // namespace umwelt
