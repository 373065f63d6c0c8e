// One request to the web port, from its arrival to its response.
#pragma once

#include <memory>
#include <string>

#include "services/gateway/web/web_poller.h"
#include "services/http/http_connection.h"
#include "services/net/socket.h"
#include "services/rpc/caller.h"

namespace umwelt {

struct WebExchange {
  // On the poller's thread. Adds the headers that every response has.
  void Respond(HttpResponse response) const {
    response.headers["X-Content-Type-Options"] = "nosniff";
    response.headers["Vary"] = "Origin";
    if (!allowed_origin.empty()) {
      response.headers["Access-Control-Allow-Origin"] = allowed_origin;
      response.headers["Access-Control-Expose-Headers"] = "Retry-After";
    }
    connection->Respond(std::move(response));
  }

  WebPoller& poller;
  std::shared_ptr<HttpConnection> connection;
  WeakSocket socket;
  HttpRequest request;
  Caller caller;
  // The request's Origin header, once it has been checked.
  std::string allowed_origin;
};

}  // namespace umwelt
