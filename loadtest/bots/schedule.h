// Runs bots on a fixed schedule. A turn comes when it is due, however far behind the server is, so
// a stall shows as latency and never as a lighter load.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "loadtest/bots/recorder.h"

namespace umwelt::load {

inline constexpr int kMaxBots = 200'000;

struct Schedule {
  // Between a bot's turns.
  std::chrono::nanoseconds interval = std::chrono::seconds(1);
  int warm_up_seconds = 0;
  int seconds = 10;
  // How long, after the last turn, whatever is outstanding may take before it is lost.
  std::chrono::nanoseconds timeout = std::chrono::seconds(10);
  uint64_t seed = 1;
};

// Called on the bots' thread, so it must be quick.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // Names a step of the set-up or the teardown.
  virtual void OnStep(const std::string& /*step*/) {}
  // In a field: before the first bot connects, and once all have perceived each other arrive.
  virtual void OnJoining() {}
  virtual void OnJoined() {}
  // The warm-up is over.
  virtual void OnStart() {}
  // May add to the sample, and change the interval or the length of the run.
  virtual void OnSecond(v1::LoadSample& /*sample*/, Schedule& /*schedule*/) {}
};

// Bots, numbered from 0, that are ready to take turns.
class Scenario {
 public:
  virtual ~Scenario() = default;

  // `name` is for the report.
  v1::LoadReport Run(const char* name, Schedule schedule, RunObserver& observer);

 protected:
  virtual int size() const = 0;
  virtual void TakeTurn(int bot, Instant due) = 0;
  // Handles whatever arrives, until about that time.
  virtual void Poll(Instant until) = 0;
  virtual void FillSample(v1::LoadSample& /*sample*/) const {}
  // No result or percept is outstanding.
  virtual bool AllArrived() const = 0;
  // Counts whatever is still outstanding as lost.
  virtual void CountLosses() = 0;

  Recorder recorder;
};

}  // namespace umwelt::load
