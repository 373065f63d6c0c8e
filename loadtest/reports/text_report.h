// Progress and results as plain text.
#pragma once

#include <string>
#include <vector>

#include "loadtest/bots/schedule.h"

namespace umwelt::load {

// Prints each step, and a line every few seconds, on standard error.
class ProgressPrinter : public RunObserver {
 public:
  void OnStep(const std::string& step) override;
  void OnSecond(v1::LoadSample& sample, Schedule& schedule) override;
};

// To three digits or so: "0.25", "12.5", "1,688".
std::string Rounded(double value);

std::vector<v1::Figure> FiguresOf(const v1::LoadReport& report);
v1::Figure MakeFigure(const std::string& name, double value, const std::string& unit = "");

// The benchmark has not failed, and misses no goal.
bool MeetsGoals(const v1::Benchmark& benchmark);

std::string TextReport(const v1::LoadReport& report);
std::string TextReport(const v1::Benchmark& benchmark);

}  // namespace umwelt::load
