// A request to the web port whose answer may block. It has the limits of a UnaryCall.
#pragma once

#include <functional>
#include <memory>

#include "services/gateway/play/async_call.h"
#include "services/gateway/play/play_context.h"
#include "services/gateway/web/web_exchange.h"

namespace umwelt {

class HttpCall final : public AsyncCall {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&, const Caller&)>;

  // See PlayContext::Schedule.
  HttpCall(PlayContext& context, WebExchange exchange, ConcurrencyLimiter* limiter, Handler handle);

  void Cancel() override { exchange_.connection->Close(); }
  bool IsFinished() const override { return finished_; }

 private:
  // A ConcurrencyLimiter::Task.
  void Answer(const absl::Status& admitted);
  // Only the first response counts.
  void Respond(HttpResponse response);

  WebExchange exchange_;
  const Handler handle_;
  const Instant posted_at_ = SteadyClock::now();
  // Set until the handler's turn comes.
  std::unique_ptr<EvictionList::Ticket> anonymous_;
  bool responded_ = false;
  bool finished_ = false;
};

}  // namespace umwelt
