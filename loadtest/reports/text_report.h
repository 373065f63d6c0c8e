// A run in words and figures.
#pragma once

#include <string>
#include <vector>

#include "loadtest/swarm/conductor.h"

namespace umwelt::load {

// Prints each step, and a line every few seconds, on standard error.
class Progress : public Spectator {
 public:
  void OnStep(const std::string& step) override;
  void OnSecond(v1::LoadSample& sample, Pace& pace) override;
};

// To three digits or so: "0.25", "12.5", "1,688".
std::string Rounded(double value);

std::vector<v1::Figure> FiguresOf(const v1::LoadReport& report);
v1::Figure Reported(const std::string& name, double value, const std::string& unit = "");

// The sum, over a run's samples, of a field of them or of their `server`.
double Sum(const v1::LoadReport& run, double (v1::LoadSample::*field)() const);
double Sum(const v1::LoadReport& run, double (v1::ServerSample::*field)() const);
double DeliveryCostUs(const v1::LoadReport& run);

// It has not failed, and misses no goal.
bool Holds(const v1::Benchmark& benchmark);

std::string TextOf(const v1::LoadReport& report);
std::string TextOf(const v1::Benchmark& benchmark);

}  // namespace umwelt::load
