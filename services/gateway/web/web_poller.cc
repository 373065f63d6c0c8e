#include "services/gateway/web/web_poller.h"

#include <pthread.h>

#include <algorithm>

namespace umwelt {
namespace {

// So that a stop does not wait long for finished calls to be found.
constexpr Millis kDrainSweepInterval(20);

}  // namespace

WebPoller::~WebPoller() {
  if (!thread_.joinable()) return;
  calls_.BeginDrain(Instant());
  stopping_ = true;
  thread_.join();
  const std::scoped_lock posts_are_over(mutex_);
}

void WebPoller::Start() {
  thread_ = std::thread([this] { Run(); });
  pthread_setname_np(thread_.native_handle(), "web poller");
}

void WebPoller::Drain(Instant drain_deadline) {
  calls_.BeginDrain(drain_deadline);
  Post([this] { Sweep(); });
}

void WebPoller::Run() {
  Sweep();
  while (io_.run_one() > 0) {
    const Instant woken_at = SteadyClock::now();
    std::unique_lock lock(mutex_);
    has_posts_ = false;
    lock.unlock();
    io_.poll();
    load_.BatchReads(woken_at, [this](auto span) { Sleep(span); });
  }
}

void WebPoller::Sleep(std::chrono::microseconds span) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, span, [this] { return has_posts_; });
}

void WebPoller::Sweep() {
  load_.Sample();
  calls_.Sweep();
  const bool stopping = stopping_;
  if (stopping) calls_.CancelAll();
  calls_.RemoveFinished();
  if (stopping && calls_.empty()) return io_.stop();
  const Millis interval = options_.sweep_interval;
  sweep_timer_.expires_after(calls_.draining() ? std::min(interval, kDrainSweepInterval)
                                               : interval);
  sweep_timer_.async_wait([this](boost::system::error_code cancelled) {
    if (!cancelled) Sweep();
  });
}

}  // namespace umwelt
