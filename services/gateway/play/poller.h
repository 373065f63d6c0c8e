// A completion queue, its thread, and the game port's calls that they run.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include "actors/platform/clock.h"
#include "services/gateway/play/async_call.h"
#include "services/gateway/play/call_set.h"
#include "services/gateway/play/play_context.h"
#include "services/gateway/play/poller_inbox.h"
#include "services/gateway/play/poller_load.h"

namespace umwelt {

class Poller {
 public:
  Poller(PlayContext& context, std::unique_ptr<grpc::ServerCompletionQueue> queue);
  ~Poller();

  // Once the server has started. `health` is the port's other service.
  void Start(const Service& health);

  // Closes each stream as soon as its commands are answered, or else at `drain_deadline`.
  void Drain(Instant drain_deadline);
  // Returns when no call is left, or at `deadline`.
  void AwaitDrained(Instant deadline) { calls_.AwaitEmpty(deadline); }

  // Once the server has shut down, which cancels the calls that are left.
  void Stop();

 private:
  // A method, and the call that is waiting for its next client. Removed when the server shuts down.
  struct Method {
    std::function<std::unique_ptr<AsyncCall>()> make;
    std::unique_ptr<AsyncCall> next = make();
  };

  void Run();
  void Dispatch(const CallTag& tag, bool ok);
  bool DispatchPosted();
  void Accept(std::vector<Method>::iterator method, bool ok);

  PlayContext& context_;
  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  PollerInbox inbox_{*queue_};
  // Signals Drain to the thread, with a null tag.
  grpc::Alarm drain_alarm_;
  PollerLoad load_{context_.options};
  CallSet calls_;
  std::thread thread_;

  // Only the poller's thread changes the methods, so it reads them without the lock.
  std::mutex mutex_;
  std::condition_variable fewer_methods_;
  std::vector<Method> methods_;
};

}  // namespace umwelt
