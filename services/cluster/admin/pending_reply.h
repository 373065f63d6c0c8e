// Lets a thread that may block wait for an actor's reply.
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
  // `ask` is given the callback for the reply. The timeout starts now, so several can run at once.
  template <typename Ask>
  PendingReply(ActorRuntime& runtime, Millis timeout, Ask ask)
      : runtime_(runtime), deadline_(std::chrono::steady_clock::now() + timeout) {
    auto promise = std::make_shared<std::promise<Answer>>();
    future_ = promise->get_future();
    ask([promise = std::move(promise)](Answer answer) { promise->set_value(std::move(answer)); });
  }

  // Empty after the timeout, or if the callback was dropped.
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
