// Lets a thread that may block wait for a callback.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <variant>

#include "actors/platform/threads.h"

namespace umwelt {

template <typename Value = std::monostate>
class Future {
 public:
  // `start` is given the callback, which takes the value. Any thread may call that, once.
  template <typename Start>
  static Future Of(const Start& start) {
    Future future;
    start([promise = std::make_shared<Promise>(future.state_)](Value value = {}) {
      promise->Settle(std::move(value));
    });
    return future;
  }

  // Returns whether the callback has been called, or dropped, by then.
  bool Wait(Instant deadline = kNoDeadline) const {
    std::unique_lock lock(state_->mutex);
    return state_->changed.Await(lock, [this] { return state_->settled; }, deadline);
  }

  // Empty unless the callback has been called.
  std::optional<Value> Take() {
    const std::scoped_lock lock(state_->mutex);
    return std::exchange(state_->value, std::nullopt);
  }

 private:
  struct State {
    std::mutex mutex;
    CondVar changed;
    bool settled = false;
    std::optional<Value> value;
  };

  class Promise {
   public:
    explicit Promise(std::shared_ptr<State> state) : state_(std::move(state)) {}
    Promise(const Promise&) = delete;
    Promise& operator=(const Promise&) = delete;
    ~Promise() { Settle(std::nullopt); }

    void Settle(std::optional<Value> value) {
      const std::scoped_lock lock(state_->mutex);
      if (std::exchange(state_->settled, true)) return;
      state_->value = std::move(value);
      state_->changed.NotifyAll();
    }

   private:
    const std::shared_ptr<State> state_;
  };

  Future() = default;

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace umwelt
