#include "loadtest/swarm/page.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <functional>
#include <vector>

#include <fmt/format.h>

#include "loadtest/swarm/plot.h"
#include "loadtest/swarm/summary.h"

namespace umwelt::load {
namespace {

constexpr const char* kPageStyle = R"css(
:root { color-scheme: light dark; --faint: #8884; --dim: #777; --good: #00875f; --bad: #d33 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1040px; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.8em 0 .2em; border-top: 1px solid var(--faint); padding-top: .8em }
table { border-collapse: collapse; margin: .8em 0 }
td { padding: .15em .8em .15em 0; border-bottom: 1px solid var(--faint) }
td.number { text-align: right; font-variant-numeric: tabular-nums; padding: 0 .3em 0 2em }
summary { cursor: pointer; font-weight: 600; margin: .5em 0 }
a { color: inherit }
.dim { color: var(--dim) } .holds { color: var(--good) } .miss { color: var(--bad); font-weight: 600 }
.plots { display: grid; gap: 1.2em 2em; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)) }
figure { margin: 0 } figcaption span { font-size: 13px; margin-left: .6em; white-space: nowrap }
figcaption i { display: inline-block; width: 14px; height: 3px; margin: 0 4px 3px 0 }
svg text { font-size: 12px; fill: var(--dim) } svg path { stroke: var(--faint) }
polyline { fill: none; stroke-width: 1.8; stroke-linejoin: round; stroke-linecap: round }
)css";

using Sample = v1::LoadSample;
using Served = v1::ServerSample;

Curve CurveOf(const std::string& label, const v1::LoadReport& run,
              const std::function<double(const Sample&)>& value) {
  Curve curve = {label};
  for (const Sample& sample : run.samples())
    curve.points.emplace_back(sample.second(), value(sample));
  return curve;
}

// Each further nine gets as much room as the one before, since the tail is what matters.
double Nines(double share) { return share < 1 ? -std::log10(1 - share) : 4; }

Curve TailOf(const std::string& label,
             const google::protobuf::RepeatedPtrField<v1::Quantile>& quantiles) {
  Curve curve = {label};
  for (const v1::Quantile& each : quantiles)
    curve.points.emplace_back(Nines(each.share()), each.ms());
  return curve;
}

std::string TailPlot(const std::string& title, std::vector<Curve> curves) {
  return LinePlot(
      title, std::move(curves),
      {{Nines(0.5), "50%"}, {1, "90%"}, {2, "99%"}, {3, "99.9%"}, {Nines(1), "longest"}});
}

std::string PlotsOf(const v1::LoadReport& run) {
  const auto bots = [&](const char* label, auto field) { return CurveOf(label, run, field); };
  const auto server = [&](const char* label, double (Served::*field)() const) {
    return CurveOf(label, run, [field](const Sample& each) { return (each.server().*field)(); });
  };
  return "<div class=\"plots\">\n" +
         LinePlot("Latency, ms",
                  {bots("result, p50", &Sample::p50_ms), bots("result, p99", &Sample::p99_ms),
                   bots("line, p99", &Sample::delivery_p99_ms)}) +
         TailPlot("Latency by percentile, ms",
                  {TailOf("result", run.quantiles()), TailOf("line", run.delivery_quantiles())}) +
         LinePlot("Commands a second",
                  {bots("sent", &Sample::commands), bots("answered", &Sample::results),
                   bots("waiting", &Sample::waiting)}) +
         LinePlot("Received in a second",
                  {bots("percepts", &Sample::percepts), bots("frames", &Sample::frames)}) +
         LinePlot("Places with a player", {bots("", &Sample::places_occupied)}) +
         LinePlot("Server CPU, cores", {server("", &Served::cpu_seconds)}) +
         LinePlot("Server memory, MB", {server("", &Served::resident_mb)}) +
         LinePlot("Beats a second",
                  {server("run", &Served::beats), server("on time", &Served::beats_on_time),
                   server("shed", &Served::beats_shed)}) +
         LinePlot("Creatures", {server("alive", &Served::creatures),
                                server("brain cycles a second", &Served::brain_cycles)}) +
         LinePlot("Messages between nodes, a second", {server("", &Served::peer_messages)}) +
         "</div>\n";
}

// For the runs of a crowd, side by side.
std::string ComparisonOf(const v1::Benchmark& benchmark) {
  std::vector<std::pair<std::string, double>> costs;
  std::vector<Curve> tails;
  for (const v1::BenchRun& run : benchmark.runs()) {
    if (run.load().scenario() != "crowd") continue;
    costs.emplace_back(run.label(), DeliveryCostUs(run.load()));
    tails.push_back(TailOf(run.label(), run.load().delivery_quantiles()));
  }
  if (costs.empty()) return "";
  return fmt::format("<div class=\"plots\">\n{}{}</div>\n",
                     BarPlot("Server CPU per delivery, us", costs),
                     TailPlot("Line to listener, ms", std::move(tails)));
}

std::string Remark(const char* style, const std::string& text) {
  return fmt::format("<p class=\"{}\">{}</p>\n", style, EscapeHtml(text));
}

std::string TableOf(const std::vector<v1::Figure>& figures) {
  std::string html = "<table>\n";
  for (const v1::Figure& figure : figures) {
    html += fmt::format(R"(<tr><td>{}<td class="number">{}<td>{}<td class="{}">)",
                        EscapeHtml(figure.name()), Rounded(figure.value()),
                        EscapeHtml(figure.unit()), figure.missed() ? "miss" : "holds");
    if (!figure.goal().empty()) html += (figure.missed() ? "missed: " : "holds: ") + figure.goal();
    html += '\n';
  }
  return html + "</table>\n";
}

std::string ProblemsOf(const v1::LoadReport& run) {
  std::string html;
  for (const std::string& problem : run.problems()) html += Remark("miss", problem);
  return html;
}

std::string SectionOf(const v1::Benchmark& benchmark) {
  std::string html = Remark("dim", "./dev bench " + benchmark.arguments());
  if (!benchmark.skipped().empty()) html += Remark("dim", "Skipped: " + benchmark.skipped());
  if (!benchmark.failure().empty()) html += Remark("miss", "Failed: " + benchmark.failure());
  html += TableOf({benchmark.figures().begin(), benchmark.figures().end()});
  html += ComparisonOf(benchmark);
  for (const v1::BenchRun& run : benchmark.runs()) {
    const bool open = benchmark.runs_size() == 1 || !run.load().problems().empty();
    html += fmt::format("<details{}><summary>{}</summary>\n{}{}</details>\n", open ? " open" : "",
                        EscapeHtml(run.label()), ProblemsOf(run.load()), PlotsOf(run.load()));
  }
  return html;
}

std::pair<const char*, const char*> VerdictOn(const v1::Benchmark& benchmark) {
  if (!benchmark.failure().empty()) return {"miss", "failed"};
  if (!Holds(benchmark)) return {"miss", "misses a goal"};
  if (benchmark.skipped().empty()) return {"holds", "holds"};
  return {"dim", benchmark.figures().empty() ? "skipped" : "partly skipped"};
}

std::string Document(const std::string& title, const std::string& body) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n{2}</html>\n",
      EscapeHtml(title), kPageStyle, body);
}

absl::Status CannotWrite(const std::filesystem::path& file) {
  return absl::FailedPreconditionError(
      fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

}  // namespace

std::string PageOf(const v1::LoadReport& report) {
  return Document(
      fmt::format("Umwelt under load: {}, for {} s", report.scenario(), report.seconds()),
      ProblemsOf(report) + PlotsOf(report) + TableOf(FiguresOf(report)));
}

std::string PageOf(const v1::BenchReport& report) {
  std::string contents;
  std::string sections;
  for (int i = 0; i < report.benchmarks_size(); ++i) {
    const v1::Benchmark& benchmark = report.benchmarks(i);
    const std::string title = EscapeHtml(benchmark.title());
    const auto [style, verdict] = VerdictOn(benchmark);
    contents += fmt::format("<tr><td><a href=\"#b{}\">{}</a><td class=\"{}\">{}\n", i, title, style,
                            verdict);
    sections += fmt::format("<h2 id=\"b{}\">{}</h2>\n{}", i, title, SectionOf(benchmark));
  }
  return Document("Umwelt's benchmarks",
                  Remark("dim", report.hardware() + ", shared by the servers and the bots") +
                      "<table>\n" + contents + "</table>\n" + sections);
}

absl::Status CheckWritable(const std::filesystem::path& file) {
  if (file.empty()) return absl::OkStatus();
  std::error_code error;
  const bool is_new = !std::filesystem::exists(std::filesystem::symlink_status(file, error));
  if (!std::ofstream(file, std::ios::app)) return CannotWrite(file);
  if (is_new) std::filesystem::remove(file, error);
  return absl::OkStatus();
}

absl::Status Save(const std::filesystem::path& file, const std::string& text) {
  std::ofstream stream(file);
  return stream << text << std::flush ? absl::OkStatus() : CannotWrite(file);
}

}  // namespace umwelt::load
