#include "services/gateway/worker_pool.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace umwelt {

void WorkerPool::Post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  if (threads_.size() < std::min(busy_ + tasks_.size(), max_threads_)) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
    pthread_setname_np(threads_.back().native_handle(), "worker");
  }
  posted_.notify_one();
}

void WorkerPool::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++busy_;
    lock.unlock();
    task();
    lock.lock();
    --busy_;
  }
}

}  // namespace umwelt
