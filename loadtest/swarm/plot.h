// Plots as SVG, for a page that needs no script and no other file.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace umwelt::load {

struct Curve {
  std::string label;
  std::vector<std::pair<double, double>> points;
};

struct Tick {
  double at;
  std::string label;
};

// Its y axis runs from zero. Curves that never leave zero are left out, and with none left, so is
// the plot. Without `ticks`, x is in seconds.
std::string LinePlot(const std::string& title, std::vector<Curve> curves,
                     std::vector<Tick> ticks = {});

std::string BarPlot(const std::string& title,
                    const std::vector<std::pair<std::string, double>>& bars);

std::string EscapeHtml(std::string_view text);

}  // namespace umwelt::load
