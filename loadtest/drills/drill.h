// One crowd on one deployment, put through trials.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "loadtest/drills/crowd.h"
#include "loadtest/drills/deployment.h"

namespace umwelt::drill {

struct Trial {
  std::string name;
  // For the longest pause of a shard. It is reported, and fails nothing.
  std::optional<std::chrono::duration<double>> goal;
  // Whether a stream may break, given whose it is and why. Without this, none may.
  std::function<bool(const Member&, const std::string& cause)> may_break;
};

class Drill {
 public:
  Drill(Deployment& deployment, unsigned seed);

  Deployment& deployment() { return deployment_; }
  Crowd& crowd() { return crowd_; }

  static void PrintHeading();

  // Sets the crowd playing and runs `fault`, which returns once the cluster has recovered. Then it
  // checks the world, lets the crowd play on, checks again, and prints a line. It throws what it
  // finds wrong.
  void Run(const Trial& trial, const std::function<void()>& fault);

 private:
  void Check(const Trial& trial);

  Deployment& deployment_;
  Crowd crowd_;
};

// Throws `complaint` unless the condition holds.
void Require(bool condition, const std::string& complaint);

}  // namespace umwelt::drill
