#include "services/system/worker_pool.h"

#include <pthread.h>

#include <utility>

namespace umwelt {

WorkerPool::WorkerPool(size_t threads) : threads_(threads) {
  for (std::jthread& thread : threads_) {
    thread = std::jthread([this](const std::stop_token& stop) { Work(stop); });
    pthread_setname_np(thread.native_handle(), "worker");
  }
}

void WorkerPool::Post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  posted_.notify_one();
}

void WorkerPool::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace umwelt
