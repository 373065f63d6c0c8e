// How other threads have a poller do things.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

namespace umwelt {

// Each event that another thread puts in a completion queue is a system call and a wake-up, and a
// write that it starts ends in one. So they leave tags here, and one event serves for a whole room.
class Handoff {
 public:
  explicit Handoff(grpc::CompletionQueue& queue) : queue_(queue) {}

  // From any thread.
  void Post(void* tag);

  // The poller has got this from its queue. Returns whether it was only to wake it.
  bool Awake(const void* tag);
  // If there are none, the poller is taken to go back to its queue.
  std::vector<void*> Take();
  // Returns sooner if there is a tag to take. Call it after Awake.
  void Nap(std::chrono::microseconds span);

 private:
  grpc::CompletionQueue& queue_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<void*> tags_;
  grpc::Alarm alarm_;
  bool asleep_ = true;
  bool ringing_ = false;
};

}  // namespace umwelt
