// What the tests of perception share.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {

// A world in one file, with one region, whose players can be any of `playable`.
inline std::vector<std::string> OneFile(const std::vector<std::string>& playable,
                                        const std::string& rest) {
  std::string text = "format: 1\nplayable:\n";
  for (const std::string& kind : playable) text += "  - {kind: " + kind + ", start: start}\n";
  return {text + rest};
}

// What `umwelt admin inspect` says of the last stimulus in a medium from a source.
inline v1::StimulusReport Why(Playground& world, const std::string& observer,
                              const std::string& about, const std::string& medium) {
  v1::InspectRequest request;
  request.set_subject(observer);
  request.set_about(about);
  const absl::StatusOr<v1::InspectResponse> response =
      world.node().Admin<v1::InspectResponse>(request);
  v1::StimulusReport last;
  for (const v1::StimulusReport& report : response.value().explanations()) {
    if (report.medium() == medium) last = report;
  }
  EXPECT_EQ(last.medium(), medium) << observer << " has no stimulus from " << about;
  return last;
}

// As `umwelt admin emit` does.
inline void Emit(Playground& world, const std::string& where, const v1::Signal& signal) {
  v1::EmitRequest request;
  request.set_where(where);
  *request.mutable_signal() = signal;
  const absl::Status status = world.node().Admin(request).status();
  EXPECT_TRUE(status.ok()) << status;
  world.Settle();
}

inline v1::Signal SignalOf(const std::string& medium, double intensity, const std::string& what,
                           int seconds = 0) {
  v1::Signal signal;
  signal.set_medium(medium);
  signal.set_intensity(intensity);
  signal.set_what(what);
  signal.set_lasts_ms(int64_t{seconds} * 1000);
  return signal;
}

inline void WalkTo(Playground& world, Guest& guest, const std::string& position) {
  guest("walk to " + position);
  ASSERT_EQ(guest.outcome(), v1::OUTCOME_OK);
  // On ground a walk has many stretches.
  do {
    world.Wait(Millis(guest.self().motion().end_ms() - guest.self().motion().start_ms()));
    world.Settle();
  } while (guest.self().motion().end_ms() != 0);
  guest.Read();
}

}  // namespace umwelt
