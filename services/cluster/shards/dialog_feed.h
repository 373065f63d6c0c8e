// The latest dialog that this node's creatures have heard, for `admin trace` and the observatory.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>

#include "actors/meter.h"
#include "actors/platform/clock.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Each reader polls with its own cursor, so a slow reader delays no brain and no other reader.
// Nothing is kept while nobody polls. Safe to call from any thread.
class DialogFeed {
 public:
  // A reader that falls further behind loses the oldest.
  static constexpr size_t kMaxKept = 8192;
  // How often readers poll, and how long after the last poll traces are still kept.
  static constexpr std::chrono::milliseconds kPollInterval{200};
  static constexpr std::chrono::seconds kLinger{30};

  explicit DialogFeed(Meter& meter);

  void Add(const v1::DialogTrace& trace);

  // The traces since the poll's cursor for this feed. Empty if the poll has no such cursor yet.
  v1::TraceBatch Poll(const v1::TracePoll& poll);

  // For a reader that has polled traces, and then could not pass them on.
  void CountDropped(uint64_t traces) { meter_.Count(Counter::kDroppedTraces, traces); }

 private:
  Meter& meter_;
  // Distinguishes this feed from other nodes', and from this node's before a restart.
  const uint64_t id_;
  std::atomic<Instant> wanted_until_{};

  std::mutex mutex_;
  std::deque<v1::DialogTrace> kept_;
  // How many have ever been kept.
  uint64_t count_ = 0;
};

// Moves the poll's cursor past a batch, and adds the batch to `response`.
void TakeBatch(v1::TraceBatch batch, v1::TracePoll& poll, v1::TraceResponse& response);

}  // namespace umwelt
