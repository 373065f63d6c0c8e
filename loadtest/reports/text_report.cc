#include "loadtest/reports/text_report.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr int kMaxProgressLines = 30;

std::string LinesOf(const std::vector<v1::Figure>& figures) {
  size_t width = 0;
  for (const v1::Figure& figure : figures) width = std::max(width, figure.name().size());
  std::string text;
  for (const v1::Figure& figure : figures) {
    std::string line = fmt::format("  {:{}} {:>10} {:8}", figure.name(), width,
                                   Rounded(figure.value()), figure.unit());
    if (!figure.goal().empty()) {
      line += fmt::format(" {} {}", figure.missed() ? "MISS " : "holds", figure.goal());
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace

void ProgressPrinter::OnStep(const std::string& step) { std::cerr << fmt::format("  {}\n", step); }

void ProgressPrinter::OnSecond(v1::LoadSample& sample, Schedule& schedule) {
  if (sample.second() % std::clamp(schedule.seconds / kMaxProgressLines, 1, 30) != 0) return;
  std::string line = fmt::format("  {:4}/{} s", sample.second(), schedule.seconds);
  const auto add = [&](double value, const char* what) {
    if (value > 0) line += fmt::format("  {} {}", Rounded(value), what);
  };
  add(sample.commands(), "commands");
  add(sample.percepts(), "percepts");
  add(sample.p99_ms() > 0 ? sample.p99_ms() : sample.delivery_p99_ms(), "ms p99");
  add(sample.waiting(), "waiting");
  add(sample.places_occupied(), "Places");
  add(sample.server().cpu_seconds(), "server cores");
  add(sample.server().resident_mb(), "MB");
  add(sample.server().beats_shed(), "beats shed");
  std::cerr << line + '\n';
}

std::string Rounded(double value) {
  if (!std::isfinite(value)) return "none";
  const double size = std::abs(value);
  if (size < 100 && value != std::round(value))
    return fmt::format("{:.{}f}", value, size < 10 ? 2 : 1);
  std::string digits = fmt::format("{:.0f}", size);
  for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(comma, ",");
  return value < 0 ? "-" + digits : digits;
}

v1::Figure MakeFigure(const std::string& name, double value, const std::string& unit) {
  v1::Figure figure;
  figure.set_name(name);
  figure.set_value(value);
  figure.set_unit(unit);
  return figure;
}

std::vector<v1::Figure> FiguresOf(const v1::LoadReport& report) {
  std::vector<v1::Figure> figures;
  const auto add = [&](const std::string& name, double value, const std::string& unit = "") {
    figures.push_back(MakeFigure(name, value, unit));
  };
  add("Players", report.players());
  add("Places occupied at the end", report.places_occupied(), "of " + Rounded(report.places()));
  if (report.scenario() == "full-map") {
    add("Mean coverage", 100 * report.coverage(), "%");
    add("Exits taken", report.moves());
    add("Teleports to fill a Place", report.teleports());
    add("Players replaced", report.logins());
  }
  const bool field = report.scenario() == "field";
  add(field ? "Steers" : "Commands", report.commands());
  for (const auto& [prefix, counts] :
       {std::pair("Commands to ", &report.verbs()), {"Refused as ", &report.refusals()}}) {
    for (const auto& [key, count] :
         std::map<std::string, uint32_t>(counts->begin(), counts->end())) {
      add(prefix + key, count);
    }
  }
  add("Percepts", report.percepts());
  add("Received by each client", report.bytes_per_client_second(), "B/s");
  const std::string answer = field ? "Steer to echo" : "Command to result";
  add(answer + ", p50", report.p50_ms(), "ms");
  add(answer + ", p99", report.p99_ms(), "ms");
  add(answer + ", longest", report.max_ms(), "ms");
  if (report.scenario() == "crowd") {
    add("Deliveries", report.deliveries());
    add("Line to listener, p50", report.delivery_p50_ms(), "ms");
    add("Line to listener, p99", report.delivery_p99_ms(), "ms");
    add("Doubled", report.doubled());
  }
  if (field) {
    add("Turns seen by a neighbour", report.deliveries());
    add("Steer to neighbour, p50", report.delivery_p50_ms(), "ms");
    add("Steer to neighbour, p99", report.delivery_p99_ms(), "ms");
    add("Pairs checked across a wall", report.walled_pairs());
  } else {
    add("Garbled", report.garbled());
  }
  add("Lost", report.lost(), "of " + Rounded(report.expected()));
  add("Errors", report.errors());
  add("The bots' own CPU", report.bot_cores(), "cores");
  add("The bots' own lateness, p99", report.bot_lag_p99_ms(), "ms");
  return figures;
}

bool MeetsGoals(const v1::Benchmark& benchmark) {
  return benchmark.failure().empty() &&
         std::ranges::none_of(benchmark.figures(), &v1::Figure::missed);
}

std::string TextReport(const v1::LoadReport& report) {
  std::string text = fmt::format("{}, for {} s\n", report.scenario(), report.seconds());
  text += LinesOf(FiguresOf(report));
  for (const std::string& problem : report.problems()) text += problem + '\n';
  return text;
}

std::string TextReport(const v1::Benchmark& benchmark) {
  std::string text = fmt::format("\n{}\n", benchmark.title());
  text += LinesOf({benchmark.figures().begin(), benchmark.figures().end()});
  for (const v1::BenchRun& run : benchmark.runs()) {
    for (const std::string& problem : run.load().problems()) {
      text += fmt::format("  {}: {}\n", run.label(), problem);
    }
  }
  if (!benchmark.skipped().empty()) text += fmt::format("  SKIPPED: {}\n", benchmark.skipped());
  if (!benchmark.failure().empty()) text += fmt::format("  FAILED: {}\n", benchmark.failure());
  return text + '\n';
}

}  // namespace umwelt::load
