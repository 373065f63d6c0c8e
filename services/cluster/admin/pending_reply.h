// What an actor has been asked for, by a thread that may block.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "actors/actor_runtime.h"

namespace umwelt {

template <typename Answer>
class PendingReply {
 public:
  // `ask` takes the callback for the answer. The patience runs from now, so several run out
  // together.
  template <typename Ask>
  PendingReply(ActorRuntime& runtime, Millis timeout, Ask ask)
      : runtime_(runtime), deadline_(std::chrono::steady_clock::now() + timeout) {
    auto promise = std::make_shared<std::promise<Answer>>();
    future_ = promise->get_future();
    ask([promise = std::move(promise)](Answer answer) { promise->set_value(std::move(answer)); });
  }

  // Nothing if it is late, or if the callback has been dropped.
  std::optional<Answer> Take() {
    const auto left = std::chrono::ceil<Millis>(deadline_ - std::chrono::steady_clock::now());
    if (!runtime_.Await(future_, left)) return std::nullopt;
    try {
      return future_.get();
    } catch (const std::future_error&) {
      return std::nullopt;
    }
  }

 private:
  ActorRuntime& runtime_;
  const std::chrono::steady_clock::time_point deadline_;
  std::future<Answer> future_;
};

}  // namespace umwelt
