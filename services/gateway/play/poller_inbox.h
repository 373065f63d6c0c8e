// How other threads pass work to a poller.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

namespace umwelt {

// An event that another thread puts in a completion queue costs a system call and a wake-up, and so
// does a write that it starts. So threads post tags here, and one event serves a whole room.
class PollerInbox {
 public:
  explicit PollerInbox(grpc::CompletionQueue& queue) : queue_(queue) {}

  // From any thread.
  void Post(void* tag);

  // Call with each tag from the completion queue. True if the tag was only a wake-up.
  bool NoteEvent(const void* tag);
  // If this returns no tags, the poller must next wait on its queue.
  std::vector<void*> Take();
  // Returns early if a tag is posted. Call it after NoteEvent.
  void Sleep(std::chrono::microseconds span);

 private:
  grpc::CompletionQueue& queue_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<void*> tags_;
  grpc::Alarm alarm_;
  bool waiting_on_queue_ = true;
  bool alarm_set_ = false;
};

}  // namespace umwelt
