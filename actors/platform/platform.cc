#include "actors/platform/platform.h"

#include <pthread.h>

#include <memory>
#include <random>
#include <thread>
#include <utility>

namespace umwelt {

Instant Platform::Now() const { return std::chrono::steady_clock::now(); }

Time Platform::WallTime() const {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

uint64_t Platform::Entropy() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

std::function<void()> Platform::StartThread(const char* name, std::function<void()> run) {
  const auto thread = std::make_shared<std::thread>([name, run = std::move(run)] {
    pthread_setname_np(pthread_self(), name);
    run();
  });
  return [thread] { thread->join(); };
}

void Platform::Wait(std::condition_variable& variable, std::unique_lock<std::mutex>& lock,
                    Instant deadline) {
  if (deadline == kNoDeadline) return variable.wait(lock);
  variable.wait_until(lock, deadline);
}

void Platform::Notify(std::condition_variable& variable, bool all) {
  if (all) return variable.notify_all();
  variable.notify_one();
}

}  // namespace umwelt
