// What each path of the web port does. Nothing of the operators' is among them.
#pragma once

#include <map>
#include <string>

#include "services/gateway/play/play_context.h"
#include "services/gateway/web/allowed_origins.h"
#include "services/gateway/web/http_call.h"
#include "services/gateway/web/web_exchange.h"

namespace umwelt {

class WebRoutes {
 public:
  WebRoutes(PlayContext& context, AllowedOrigins origins);

  // Serves a connection's requests. Call it on the poller's thread. `tls` is null for plain text,
  // and `peer` is the connection's name in the ConnectionTracker.
  void Serve(WebPoller& poller, UniqueFd fd, TlsContext* tls, const std::string& peer) const;

 private:
  void Route(WebExchange exchange) const;
  void Play(const WebExchange& exchange) const;
  void Call(WebExchange exchange, const Service::Method& method) const;
  void Get(WebExchange exchange) const;
  void StartCall(WebExchange exchange, ConcurrencyLimiter* limiter, HttpCall::Handler handle) const;

  PlayContext& context_;
  const AllowedOrigins origins_;
  // The Game service's. FooBar is at /v1/foo-bar.
  std::map<std::string, const Service::Method*> methods_;
};

}  // namespace umwelt
