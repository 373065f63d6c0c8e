#include "services/gateway/web/http_call.h"

#include <utility>

#include "services/gateway/web/web_json.h"

namespace umwelt {
namespace {

// A client that has given up looks like one that has only closed its sending side. So a call is
// taken for abandoned only if it has also waited this long.
constexpr Millis kLeastPatience(1000);

}  // namespace

HttpCall::HttpCall(PlayContext& context, WebExchange exchange, ConcurrencyLimiter* limiter,
                   Handler handle)
    : exchange_(std::move(exchange)), handle_(std::move(handle)) {
  // This is posted while the ticket lasts, and so before the call can finish.
  anonymous_ = context.anonymous_calls.Add(exchange_.caller, [this](const absl::Status& why) {
    exchange_.poller.Post([this, why] { Respond(ErrorResponse(why)); });
  });
  context.Schedule(limiter, exchange_.caller,
                   [this](const absl::Status& admitted) { Answer(admitted); });
}

void HttpCall::Answer(const absl::Status& admitted) {
  const bool abandoned = HasPassed(posted_at_ + kLeastPatience) && !exchange_.socket.IsConnected();
  const bool wanted = !abandoned && !anonymous_->Evicted();
  anonymous_.reset();
  const absl::Status status = wanted ? admitted : absl::CancelledError("the client has gone");
  HttpResponse response =
      status.ok() ? handle_(exchange_.request, exchange_.caller) : ErrorResponse(status);
  exchange_.poller.Post([this, response = std::move(response)]() mutable {
    Respond(std::move(response));
    finished_ = true;
  });
}

void HttpCall::Respond(HttpResponse response) {
  if (!std::exchange(responded_, true)) exchange_.Respond(std::move(response));
}

}  // namespace umwelt
