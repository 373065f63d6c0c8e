#include "loadtest/drills/drill.h"

#include <iostream>

#include <fmt/format.h>

namespace umwelt::drill {
namespace {

constexpr const char* kColumns = "{:<52}{:>9}{:>9}{:>9}{:>7}  {}\n";

}  // namespace

Drill::Drill(Deployment& deployment, unsigned seed)
    : deployment_(deployment), crowd_(deployment, seed) {}

void Drill::PrintHeading() {
  std::cout << fmt::format(kColumns, "Fault", "Commands", "Resumes", "Pause", "Goal", "Checks")
            << std::flush;
}

void Drill::Run(const Trial& trial, const std::function<void()>& fault) {
  try {
    crowd_.Forget();
    crowd_.Play();
    crowd_.AwaitBustle();
    fault();
    // At once, since further play might write over the damage.
    Check(trial);
    crowd_.Play();
    crowd_.AwaitBustle();
    Check(trial);
  } catch (const std::exception&) {
    std::cout << fmt::format(kColumns, trial.name, crowd_.Results(), "", "", "", "FAILED");
    throw;
  }

  size_t resumes = 0;
  for (const Member& member : crowd_.members()) {
    resumes += member.bot->experience().interruptions.size();
  }
  const auto pause = crowd_.LongestPause();
  std::cout << fmt::format(kColumns, trial.name, crowd_.Results(), resumes,
                           fmt::format("{:.2f} s", pause.count()),
                           trial.goal ? fmt::format("{} s", trial.goal->count()) : "",
                           trial.goal && pause > *trial.goal ? "hold, but slow" : "hold")
            << std::flush;
}

void Drill::Check(const Trial& trial) {
  crowd_.Rest();
  crowd_.AwaitRest();
  std::vector<std::string> findings = crowd_.Check();
  for (const std::string& problem : deployment_.Problems()) findings.push_back(problem);
  for (const Member& member : crowd_.members()) {
    for (const std::string& cause : member.bot->experience().interruptions) {
      if (trial.may_break && trial.may_break(member, cause)) continue;
      findings.push_back(fmt::format("the {}'s stream broke: {}", member.name(), cause));
    }
  }
  Require(findings.empty(), fmt::format("{}", fmt::join(findings, "\n")));
}

void Require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

}  // namespace umwelt::drill
