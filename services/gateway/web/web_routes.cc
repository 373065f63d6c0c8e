#include "services/gateway/web/web_routes.h"

#include <memory>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "services/gateway/web/web_files.h"
#include "services/gateway/web/web_json.h"
#include "services/gateway/web/websocket_call.h"

namespace umwelt {
namespace {

constexpr const char* kProtoSubprotocol = "umwelt.v1.proto";
constexpr const char* kJsonSubprotocol = "umwelt.v1.json";

std::string PathOfMethod(const std::string& name) {
  std::string path = "/v1/";
  for (const char c : name) {
    if (absl::ascii_isupper(c) && !path.ends_with('/')) path += '-';
    path += absl::ascii_tolower(c);
  }
  return path;
}

// The first that the client offers, of ours.
std::optional<std::string> ChooseSubprotocol(const std::string& offers) {
  for (const absl::string_view offer : absl::StrSplit(offers, absl::ByAnyChar(", \t"))) {
    if (offer == kProtoSubprotocol || offer == kJsonSubprotocol) return std::string(offer);
  }
  return std::nullopt;
}

HttpResponse WrongMethod(const HttpRequest& request, const char* allowed) {
  HttpResponse response = ErrorResponse(
      absl::UnimplementedError(fmt::format("this path takes {}, not {}", allowed, request.method)),
      405);
  response.headers["Allow"] = allowed;
  return response;
}

HttpResponse Preflight() {
  return {.status = 204,
          .headers = {{"Access-Control-Allow-Methods", "GET, HEAD, POST"},
                      {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
                      {"Access-Control-Max-Age", "600"}}};
}

HttpResponse RunMethod(const Service::Method& method, const HttpRequest& request,
                       const Caller& caller) {
  HttpResponse response;
  const absl::Status status = method.Run(
      caller,
      [&](Service::Message& message) {
        return request.body.empty() ? absl::OkStatus() : DecodeJson(request.body, message);
      },
      [&](const Service::Message& message) {
        response = JsonResponse(message);
        return true;
      });
  return status.ok() ? std::move(response) : ErrorResponse(status);
}

}  // namespace

WebRoutes::WebRoutes(PlayContext& context, AllowedOrigins origins)
    : context_(context), origins_(std::move(origins)) {
  for (const Service::Method& method : context.service.methods())
    methods_[PathOfMethod(method.name)] = &method;
}

void WebRoutes::Serve(WebPoller& poller, UniqueFd fd, TlsContext* tls,
                      const std::string& peer) const {
  TcpSocket socket(poller.io());
  SocketError error;
  // Asio serves a socket of either family, whichever it is told.
  socket.assign(Tcp::v6(), fd.get(), error);
  if (error) return;
  const WeakSocket weak(fd.Release());
  const HttpLimits limits{.request_timeout = context_.options.hello_timeout,
                          .response_timeout = context_.options.close_grace,
                          .max_body_bytes = kMaxRequestBytes,
                          .keep_alive = true};
  const auto route = [this, &poller, weak, peer](const auto& connection, HttpRequest request) {
    Caller caller{.origin = context_.proxies.Origin(peer, request.Header("x-forwarded-for")),
                  .peer = peer,
                  .authorization = request.Header("authorization")};
    Route({poller, connection, weak, std::move(request), std::move(caller)});
  };
  HttpConnection::Start(std::move(socket), tls, limits, route);
}

void WebRoutes::Route(WebExchange exchange) const {
  const HttpRequest& request = exchange.request;
  const absl::Status allowed =
      origins_.Check(request, context_.proxies.TrustsPeer(exchange.caller.peer));
  if (!allowed.ok()) return exchange.Respond(ErrorResponse(allowed));
  exchange.allowed_origin = request.Header("origin");
  if (request.method == "OPTIONS") return exchange.Respond(Preflight());
  if (request.too_large) {
    return exchange.Respond(
        ErrorResponse(absl::ResourceExhaustedError(fmt::format(
                          "the request is larger than max ({} bytes)", kMaxRequestBytes)),
                      413));
  }
  const auto method = methods_.find(request.path);
  if (method == methods_.end()) return Get(std::move(exchange));
  if (method->second == &context_.service.play()) return Play(exchange);
  Call(std::move(exchange), *method->second);
}

void WebRoutes::Play(const WebExchange& exchange) const {
  const HttpRequest& request = exchange.request;
  const auto subprotocol = ChooseSubprotocol(request.Header("sec-websocket-protocol"));
  if (!request.asks_for_websocket || !subprotocol) {
    return exchange.Respond(ErrorResponse(absl::InvalidArgumentError(
        fmt::format("this path takes a WebSocket with the subprotocol {} or {}", kProtoSubprotocol,
                    kJsonSubprotocol))));
  }
  const bool json = subprotocol == kJsonSubprotocol;
  const GatewayOptions& options = context_.options;
  exchange.connection->Upgrade({.subprotocol = *subprotocol,
                                .text = json,
                                .max_message_bytes = kMaxRequestBytes,
                                .ping_interval = options.web_ping_interval,
                                .ping_timeout = options.web_ping_timeout,
                                .control_frames = options.web_control_frames},
                               [&context = context_, &poller = exchange.poller,
                                caller = exchange.caller, json](std::shared_ptr<WebSocket> socket) {
                                 auto call = std::make_unique<WebSocketCall>(
                                     context, poller, std::move(socket), caller, json);
                                 if (poller.calls().draining())
                                   call->Stop(/*wait_for_results=*/false);
                                 poller.calls().Add(std::move(call));
                               });
}

void WebRoutes::Call(WebExchange exchange, const Service::Method& method) const {
  if (exchange.request.method != "POST")
    return exchange.Respond(WrongMethod(exchange.request, "POST"));
  const std::string encoding = exchange.request.Header("content-encoding");
  if (!encoding.empty() && encoding != "identity")
    return exchange.Respond(ErrorResponse(absl::UnimplementedError("send requests uncompressed")));
  StartCall(std::move(exchange), method.limiter,
            [&method](const HttpRequest& request, const Caller& caller) {
              return RunMethod(method, request, caller);
            });
}

void WebRoutes::Get(WebExchange exchange) const {
  const HttpRequest& request = exchange.request;
  std::optional<HttpResponse> page = ServePage(request);
  if (!page && !request.path.starts_with(kPicturesPath))
    return exchange.Respond(ErrorResponse(absl::NotFoundError("the web port has no such path")));
  if (request.method != "GET" && request.method != "HEAD")
    return exchange.Respond(WrongMethod(request, "GET, HEAD"));
  if (page) return exchange.Respond(*std::move(page));
  StartCall(std::move(exchange), /*limiter=*/nullptr,
            [this](const HttpRequest& get, const Caller&) {
              return ServePictures(get, context_.world_service.Content());
            });
}

// A stop waits for handlers, so a client must not be able to keep starting more.
void WebRoutes::StartCall(WebExchange exchange, ConcurrencyLimiter* limiter,
                          HttpCall::Handler handle) const {
  CallSet& calls = exchange.poller.calls();
  if (calls.draining())
    return exchange.Respond(ErrorResponse(absl::UnavailableError("the node is stopping")));
  calls.Add(std::make_unique<HttpCall>(context_, std::move(exchange), limiter, std::move(handle)));
}

}  // namespace umwelt
