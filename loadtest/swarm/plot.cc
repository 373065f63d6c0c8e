#include "loadtest/swarm/plot.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "loadtest/swarm/summary.h"

namespace umwelt::load {
namespace {

constexpr double kPlotWidth = 480;
constexpr double kPlotHeight = 220;
// Of the area within the axes.
constexpr double kPlotLeft = 58;
constexpr double kPlotRight = kPlotWidth - 22;
constexpr double kPlotTop = 8;
constexpr double kPlotBottom = kPlotHeight - 24;
// A longer curve keeps the highest point of each stretch, so that no spike is smoothed away.
constexpr size_t kMaxCurvePoints = 1200;

// They differ for the colour-blind too.
constexpr auto kInks = std::to_array({"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"});

// From zero to `most` or just beyond, in about five round steps.
std::vector<Tick> RoundTicks(double most, const char* unit) {
  const double power = std::pow(10, std::floor(std::log10(most / 5)));
  double step = power;
  for (const int times : {2, 5, 10}) {
    if (most / step > 6) step = power * times;
  }
  std::vector<Tick> ticks;
  for (int i = 0; ticks.empty() || ticks.back().at < most; ++i) {
    const double at = i * step;
    ticks.push_back({at, (step < 1 ? fmt::format("{:g}", at) : Rounded(at)) + unit});
  }
  return ticks;
}

double Highest(const Curve& curve) {
  double highest = 0;
  for (const auto& [x, y] : curve.points) highest = std::max(highest, y);
  return highest;
}

void Thin(Curve& curve) {
  const size_t stretch = (curve.points.size() + kMaxCurvePoints - 1) / kMaxCurvePoints;
  std::vector<std::pair<double, double>> kept;
  for (size_t i = 0; i < curve.points.size(); ++i) {
    if (i % stretch == 0) kept.push_back(curve.points[i]);
    if (curve.points[i].second > kept.back().second) kept.back() = curve.points[i];
  }
  curve.points = std::move(kept);
}

std::string Framed(const std::string& title, const std::string& legend, double height,
                   const std::string& marks) {
  return fmt::format(
      "<figure><figcaption><b>{0}</b>{1}</figcaption>\n"
      "<svg viewBox=\"0 0 {2} {3}\" role=\"img\" aria-label=\"{0}\">\n{4}</svg></figure>\n",
      EscapeHtml(title), legend, kPlotWidth, height, marks);
}

std::string Label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor,
                     EscapeHtml(text));
}

}  // namespace

std::string LinePlot(const std::string& title, std::vector<Curve> curves, std::vector<Tick> ticks) {
  std::erase_if(curves, [](const Curve& curve) { return Highest(curve) <= 0; });
  if (curves.empty()) return "";
  double highest = 0;
  double last = 1;
  for (const Curve& curve : curves) {
    highest = std::max(highest, Highest(curve));
    last = std::max(last, curve.points.back().first);
  }
  if (ticks.empty()) ticks = RoundTicks(last, " s");
  const std::vector<Tick> levels = RoundTicks(highest, "");
  const auto x_of = [&](double x) { return std::lerp(kPlotLeft, kPlotRight, x / ticks.back().at); };
  const auto y_of = [&](double y) {
    return std::lerp(kPlotBottom, kPlotTop, y / levels.back().at);
  };

  std::string marks;
  for (const auto& [at, label] : levels) {
    marks += fmt::format("<path d=\"M{} {:.1f}H{}\"/>", kPlotLeft, y_of(at), kPlotRight);
    marks += Label(kPlotLeft - 6, y_of(at) + 4, "end", label);
  }
  for (const auto& [at, label] : ticks) marks += Label(x_of(at), kPlotHeight - 6, "middle", label);
  std::string legend;
  for (size_t i = 0; i < curves.size(); ++i) {
    const char* ink = kInks[i % kInks.size()];
    Thin(curves[i]);
    // The first is doubled, so that a lone point shows.
    curves[i].points.insert(curves[i].points.begin(), curves[i].points.front());
    marks += fmt::format(R"(<polyline stroke="{}" points=")", ink);
    for (const auto& [x, y] : curves[i].points) {
      marks += fmt::format("{:.1f},{:.1f} ", x_of(x), y_of(y));
    }
    marks += "\"/>\n";
    if (curves[i].label.empty()) continue;
    legend += fmt::format(R"( <span><i style="background:{}"></i>{}</span>)", ink,
                          EscapeHtml(curves[i].label));
  }
  return Framed(title, legend, kPlotHeight, marks);
}

std::string BarPlot(const std::string& title,
                    const std::vector<std::pair<std::string, double>>& bars) {
  constexpr double kBarLeft = 170;
  constexpr double kBarRoom = kPlotRight - kBarLeft - 40;
  constexpr double kBarPitch = 30;
  double longest = 0;
  for (const auto& [label, value] : bars) longest = std::max(longest, value);
  if (longest <= 0 || !std::isfinite(longest)) return "";
  std::string marks;
  for (size_t i = 0; i < bars.size(); ++i) {
    const auto& [label, value] = bars[i];
    const double top = kPlotTop + (kBarPitch * static_cast<double>(i));
    const double length = kBarRoom * value / longest;
    marks += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="20" fill="{}"/>)", kBarLeft,
                         top, length, kInks[i % kInks.size()]);
    marks += Label(kBarLeft - 6, top + 14, "end", label);
    marks += Label(kBarLeft + length + 6, top + 14, "start", Rounded(value));
  }
  return Framed(title, "", kPlotTop + (kBarPitch * static_cast<double>(bars.size())), marks);
}

std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(std::string(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace umwelt::load
