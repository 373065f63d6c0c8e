#include "services/rpc/call_limiter.h"

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <grpc/grpc.h>
#include <grpcpp/alarm.h>
#include <grpcpp/support/server_interceptor.h>

namespace umwelt {
namespace {

constexpr const char* kForwardedFor = "x-forwarded-for";

// Ends a call whose thread is blocked in a read, unless this is destroyed in time.
class RequestDeadline {
 public:
  RequestDeadline(grpc::ServerContextBase& call, Millis timeout) {
    alarm_.Set(std::chrono::system_clock::now() + timeout,
               [&call, timeout, state = state_](bool /*expired*/) {
                 const std::scoped_lock lock(state->mutex);
                 if (state->waiting) EndForLateRequest(call, timeout);
               });
  }
  ~RequestDeadline() {
    const std::scoped_lock lock(state_->mutex);
    state_->waiting = false;
  }

 private:
  // The alarm's callback may outlast the call.
  struct State {
    std::mutex mutex;
    bool waiting = true;
  };

  const std::shared_ptr<State> state_ = std::make_shared<State>();
  grpc::Alarm alarm_;
};

class BlockingCallInterceptor final : public grpc::experimental::Interceptor {
 public:
  BlockingCallInterceptor(grpc::ServerContextBase& call, CallLimiter& limiter,
                          const TrustedProxies& proxies, Millis request_timeout)
      : call_(call),
        limiter_(limiter),
        proxies_(proxies),
        deadline_(std::in_place, call, request_timeout) {}

  void Intercept(grpc::experimental::InterceptorBatchMethods* step) override {
    using enum grpc::experimental::InterceptionHookPoints;
    if (step->QueryInterceptionHookPoint(POST_RECV_MESSAGE)) {
      deadline_.reset();
      ticket_.reset();
    } else if (step->QueryInterceptionHookPoint(POST_RECV_INITIAL_METADATA) ||
               step->QueryInterceptionHookPoint(PRE_SEND_MESSAGE) ||
               step->QueryInterceptionHookPoint(PRE_SEND_STATUS)) {
      // A new ticket, so that a stream that makes progress is never the oldest.
      ticket_.reset();
      ticket_ = limiter_.Add(CallerOf(call_, proxies_), call_);
    }
    step->Proceed();
  }

 private:
  grpc::ServerContextBase& call_;
  CallLimiter& limiter_;
  const TrustedProxies& proxies_;
  std::unique_ptr<EvictionList::Ticket> ticket_;
  std::optional<RequestDeadline> deadline_;
};

struct InterceptorFactory final : grpc::experimental::ServerInterceptorFactoryInterface {
  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    return create(*call);
  }

  std::function<grpc::experimental::Interceptor*(grpc::experimental::ServerRpcInfo&)> create;
};

// Several are joined with commas, as HTTP has it.
std::string MetadataOf(const grpc::ServerContextBase& call, const char* key) {
  std::string values;
  for (auto [line, end] = call.client_metadata().equal_range(key); line != end; ++line) {
    if (!values.empty()) values += ',';
    values.append(line->second.data(), line->second.size());
  }
  return values;
}

}  // namespace

Caller CallerOf(const grpc::ServerContextBase& call, const TrustedProxies& proxies) {
  const std::string peer = call.peer();
  return {.origin = proxies.Origin(peer, MetadataOf(call, kForwardedFor)),
          .peer = peer,
          .authorization = MetadataOf(call, "authorization")};
}

bool CameThroughProxy(const grpc::ServerContextBase& call) {
  return call.client_metadata().contains(kForwardedFor);
}

void EndCall(grpc_call* call, const absl::Status& status) {
  grpc_call_cancel_with_status(call, static_cast<grpc_status_code>(status.code()),
                               std::string(status.message()).c_str(), nullptr);
}

void EndForLateRequest(grpc::ServerContextBase& call, Millis timeout) {
  EndCall(call.c_call(), absl::DeadlineExceededError(
                             fmt::format("no whole request came within {} ms", timeout.count())));
}

CallLimiter::CallLimiter(const std::string& what, ClientLimits limits,
                         ConnectionTracker& connections, Meter& meter)
    : refusal_(absl::ResourceExhaustedError(
          fmt::format("there are too many {}; try again in a second", what))),
      max_unfinished_(limits.per_address),
      connections_(connections),
      calls_(what, limits, meter, Counter::kCallsShed) {}

std::unique_ptr<EvictionList::Ticket> CallLimiter::Add(
    const Caller& caller, std::function<void(const absl::Status&)> end) {
  auto evict = [this, end = std::move(end), peer = caller.peer](size_t unfinished) {
    end(refusal_);
    // Even a cancelled call lasts until its last write is done, so a client that has stopped
    // reading its socket could pile them up.
    if (unfinished > max_unfinished_) connections_.Close(peer);
    return true;
  };
  return calls_.Add({caller.origin, caller.peer, std::move(evict)});
}

std::unique_ptr<EvictionList::Ticket> CallLimiter::Add(const Caller& caller,
                                                       grpc::ServerContextBase& call) {
  return Add(caller, [handle = call.c_call()](const absl::Status& why) { EndCall(handle, why); });
}

void CallLimiter::LimitBlockingCalls(grpc::ServerBuilder& builder, const TrustedProxies& proxies,
                                     Millis request_timeout,
                                     std::set<std::string> polled_services) {
  auto factory = std::make_unique<InterceptorFactory>();
  factory->create = [this, &proxies, request_timeout, polled = std::move(polled_services)](
                        grpc::experimental::ServerRpcInfo& call) -> BlockingCallInterceptor* {
    // As in "/umwelt.v1.Game/Play".
    const std::vector<std::string> path = absl::StrSplit(call.method(), '/');
    if (path.size() > 1 && polled.contains(path[1])) return nullptr;
    return new BlockingCallInterceptor(*call.server_context(), *this, proxies, request_timeout);
  };
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::move(factory));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace umwelt
