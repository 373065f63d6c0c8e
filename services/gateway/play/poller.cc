#include "services/gateway/play/poller.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "services/gateway/play/play_call.h"
#include "services/gateway/play/unary_call.h"
#include "services/rpc/queue_time.h"

namespace umwelt {
namespace {

// An event that comes sooner than this was already queued.
constexpr std::chrono::microseconds kMinBlockingWait(100);

}  // namespace

Poller::Poller(PlayContext& context, std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : context_(context), queue_(std::move(queue)) {}

Poller::~Poller() { Stop(); }

void Poller::Start(const Service& health) {
  for (const auto* methods : {&context_.service.methods(), &health.methods()}) {
    for (const Service::Method& method : *methods) {
      methods_.push_back({[this, &method]() -> std::unique_ptr<AsyncCall> {
        if (!method.handle) return std::make_unique<PlayCall>(context_, *queue_, inbox_);
        return std::make_unique<UnaryCall>(context_, method, *queue_, inbox_);
      }});
    }
  }
  thread_ = std::thread([this] { Run(); });
  pthread_setname_np(thread_.native_handle(), "poller");
}

void Poller::Drain(Instant drain_deadline) {
  calls_.BeginDrain(drain_deadline);
  drain_alarm_.Set(queue_.get(), QueueNow(), nullptr);
}

void Poller::Stop() {
  {
    // Nothing may be added to a queue that has been shut down, so the calls must be over first.
    std::unique_lock lock(mutex_);
    fewer_methods_.wait(lock, [this] { return methods_.empty(); });
  }
  calls_.AwaitEmpty(kNoDeadline);
  queue_->Shutdown();
  if (thread_.joinable()) thread_.join();
}

void Poller::Run() {
  const Millis interval = context_.options.sweep_interval;
  while (true) {
    const Instant sweep_at = SteadyClock::now() + interval;
    const gpr_timespec deadline = QueueTimeIn(interval);
    // A busy queue never times out, so the clock is read as well.
    for (Instant now; now < sweep_at;) {
      // While tags keep being posted, the queue is still checked, but without waiting.
      const bool busy = DispatchPosted() && DispatchPosted();
      void* tag = nullptr;
      bool ok = false;
      const Instant asked_at = SteadyClock::now();
      const auto status = queue_->AsyncNext(&tag, &ok, busy ? QueueNow() : deadline);
      now = SteadyClock::now();
      if (status == grpc::CompletionQueue::SHUTDOWN) return;
      if (status == grpc::CompletionQueue::TIMEOUT || inbox_.NoteEvent(tag)) continue;
      if (tag == nullptr) break;
      Dispatch(*static_cast<CallTag*>(tag), ok);
      if (now - asked_at >= kMinBlockingWait)
        load_.BatchReads(now, [this](auto span) { inbox_.Sleep(span); });
    }
    load_.Sample();
    calls_.Sweep();
  }
}

// Returns whether any tag had been posted.
bool Poller::DispatchPosted() {
  const std::vector<void*> tags = inbox_.Take();
  for (void* tag : tags) Dispatch(*static_cast<CallTag*>(tag), true);
  return !tags.empty();
}

void Poller::Dispatch(const CallTag& tag, bool ok) {
  AsyncCall* const call = tag.call;
  const auto method =
      std::ranges::find(methods_, call, [](const Method& m) { return m.next.get(); });
  const bool arrival = method != methods_.end();
  if (arrival) Accept(method, ok);
  if (arrival && !ok) return;
  (call->*tag.handle)(ok);
  if (arrival && calls_.draining()) call->Stop(/*wait_for_results=*/false);
  if (call->IsFinished()) calls_.Remove(*call);
}

void Poller::Accept(std::vector<Method>::iterator method, bool ok) {
  const std::lock_guard lock(mutex_);
  if (ok) return calls_.Add(std::exchange(method->next, method->make()));
  methods_.erase(method);
  fewer_methods_.notify_all();
}

}  // namespace umwelt
