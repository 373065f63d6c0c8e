// Runs bots on a fixed schedule. A turn comes when it is due, however far behind the server is, so
// a stall shows as latency and never as a lighter load.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include <absl/status/status.h>

#include "loadtest/swarm/recorder.h"

namespace umwelt::load {

inline constexpr int kMaxBots = 200'000;

struct Pace {
  // From one of a bot's turns to its next.
  std::chrono::nanoseconds interval = std::chrono::seconds(1);
  int warm_up_seconds = 0;
  int seconds = 10;
  // How long, after the last turn, whatever is outstanding may take before it is lost.
  std::chrono::nanoseconds timeout = std::chrono::seconds(10);
  uint64_t seed = 1;
};

// Follows a run. It is called on the bots' thread, so it must be quick.
class Spectator {
 public:
  virtual ~Spectator() = default;

  // What is being made ready, or wound up.
  virtual void OnStep(const std::string& /*step*/) {}
  // The warm-up is over.
  virtual void OnStart() {}
  // It may add to the sample, and change the interval or the length of the run.
  virtual void OnSecond(v1::LoadSample& /*sample*/, Pace& /*pace*/) {}
};

// Bots, numbered from 0, that are in their places.
class Scenario {
 public:
  virtual ~Scenario() = default;

  virtual int size() const = 0;
  virtual void TakeTurn(int bot, Instant due) = 0;
  // Takes in what arrives, until about then.
  virtual void Poll(Instant until) = 0;
  virtual void Describe(v1::LoadSample& sample) const = 0;
  // Nothing more is expected.
  virtual bool Settled() const = 0;
};

void Conduct(Scenario& scenario, Pace pace, Spectator& spectator, Recorder& recorder);

// Raises the limit on open files, or says how to.
absl::Status AllowConnections(int count);

}  // namespace umwelt::load
