#include "services/cluster/shards/dialog_feed.h"

#include <algorithm>
#include <utility>

namespace umwelt {
namespace {

bool Matches(const v1::TraceRequest& filter, const v1::DialogTrace& trace) {
  return (filter.place().empty() || filter.place() == trace.place()) &&
         (filter.topic().empty() || filter.topic() == trace.meant().name()) &&
         (!filter.only_misunderstood() || !trace.causes().empty());
}

}  // namespace

DialogFeed::DialogFeed(Meter& meter) : meter_(meter), id_(ThisPlatform().Entropy()) {}

void DialogFeed::Add(const v1::DialogTrace& trace) {
  if (SteadyClock::now() > wanted_until_.load()) return;
  const std::scoped_lock lock(mutex_);
  if (kept_.size() >= kMaxKept) kept_.pop_front();
  kept_.push_back(trace);
  ++count_;
}

v1::TraceBatch DialogFeed::Poll(const v1::TracePoll& poll) {
  wanted_until_ = SteadyClock::now() + kLinger;
  const std::scoped_lock lock(mutex_);
  v1::TraceBatch batch;
  batch.set_feed(id_);
  batch.set_cursor(count_);
  const auto cursor = poll.cursors().find(id_);
  const uint64_t unread =
      cursor == poll.cursors().end() ? 0 : count_ - std::min(cursor->second, count_);
  const auto available = static_cast<ptrdiff_t>(std::min<uint64_t>(unread, kept_.size()));
  for (auto trace = kept_.end() - available; trace != kept_.end(); ++trace) {
    if (Matches(poll.filter(), *trace)) *batch.mutable_response()->add_traces() = *trace;
  }
  batch.mutable_response()->set_dropped(unread - available);
  meter_.Count(Counter::kDroppedTraces, unread - available);
  return batch;
}

void TakeBatch(v1::TraceBatch batch, v1::TracePoll& poll, v1::TraceResponse& response) {
  (*poll.mutable_cursors())[batch.feed()] = batch.cursor();
  response.set_dropped(response.dropped() + batch.response().dropped());
  for (v1::DialogTrace& trace : *batch.mutable_response()->mutable_traces())
    *response.add_traces() = std::move(trace);
}

}  // namespace umwelt
