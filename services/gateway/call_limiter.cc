#include "services/gateway/call_limiter.h"

#include <utility>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <grpc/grpc.h>
#include <grpcpp/support/server_interceptor.h>

namespace umwelt {
namespace {

constexpr const char* kForwardedFor = "x-forwarded-for";

class BlockingCallInterceptor final : public grpc::experimental::Interceptor {
 public:
  BlockingCallInterceptor(grpc::ServerContextBase& call, CallLimiter& limiter,
                          const Proxies& proxies)
      : call_(call), limiter_(limiter), proxies_(proxies) {}

  void Intercept(grpc::experimental::InterceptorBatchMethods* step) override {
    using enum grpc::experimental::InterceptionHookPoints;
    if (step->QueryInterceptionHookPoint(POST_RECV_MESSAGE)) {
      ticket_.reset();
    } else if (step->QueryInterceptionHookPoint(POST_RECV_INITIAL_METADATA) ||
               step->QueryInterceptionHookPoint(PRE_SEND_MESSAGE) ||
               step->QueryInterceptionHookPoint(PRE_SEND_STATUS)) {
      // A stream that is getting on is never the oldest.
      ticket_.reset();
      ticket_ = limiter_.Add(call_, OriginOf(call_, proxies_));
    }
    step->Proceed();
  }

 private:
  grpc::ServerContextBase& call_;
  CallLimiter& limiter_;
  const Proxies& proxies_;
  std::unique_ptr<EvictionList::Ticket> ticket_;
};

class BlockingCallInterceptorFactory final
    : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  BlockingCallInterceptorFactory(CallLimiter& limiter, const Proxies& proxies,
                                 std::set<std::string> polled_services)
      : limiter_(limiter), proxies_(proxies), polled_services_(std::move(polled_services)) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    // As in "/umwelt.v1.Game/Play".
    const std::vector<std::string> path = absl::StrSplit(call->method(), '/');
    if (path.size() > 1 && polled_services_.contains(path[1])) return nullptr;
    return new BlockingCallInterceptor(*call->server_context(), limiter_, proxies_);
  }

 private:
  CallLimiter& limiter_;
  const Proxies& proxies_;
  const std::set<std::string> polled_services_;
};

}  // namespace

std::string OriginOf(const grpc::ServerContextBase& call, const Proxies& proxies) {
  std::string hops;
  for (auto [line, end] = call.client_metadata().equal_range(kForwardedFor); line != end; ++line) {
    if (!hops.empty()) hops += ',';
    hops.append(line->second.data(), line->second.size());
  }
  return proxies.Origin(call.peer(), hops);
}

bool CameThroughProxy(const grpc::ServerContextBase& call) {
  return call.client_metadata().contains(kForwardedFor);
}

CallLimiter::CallLimiter(const std::string& what, ClientLimits limits, Connections& connections,
                         Meter& meter)
    : refusal_(fmt::format("there are too many {}; try again in a second", what)),
      max_unfinished_(limits.per_address),
      connections_(connections),
      calls_(what, limits, meter, Counter::kCallsShed) {}

std::unique_ptr<EvictionList::Ticket> CallLimiter::Add(grpc::ServerContextBase& call,
                                                       std::string origin) {
  std::string peer = call.peer();
  auto evict = [this, handle = call.c_call(), peer](size_t unfinished) {
    grpc_call_cancel_with_status(handle, GRPC_STATUS_RESOURCE_EXHAUSTED, refusal_.c_str(), nullptr);
    // Even a cancelled call lasts until its last write is done, so a client that has stopped
    // reading its socket could pile them up.
    if (unfinished > max_unfinished_) connections_.Close(peer);
    return true;
  };
  return calls_.Add({std::move(origin), std::move(peer), std::move(evict)});
}

void CallLimiter::LimitBlockingCalls(grpc::ServerBuilder& builder, const Proxies& proxies,
                                     std::set<std::string> polled_services) {
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(
      std::make_unique<BlockingCallInterceptorFactory>(*this, proxies, std::move(polled_services)));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace umwelt
