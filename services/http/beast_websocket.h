// Makes a WebSocket of an HTTP connection. This header includes Beast, which is slow to compile.
#pragma once

#include <chrono>
#include <memory>

#include <boost/beast/http/string_body.hpp>

#include "services/http/client_stream.h"
#include "services/http/websocket.h"

namespace umwelt {

// Answers the handshake in `request`. The client has `timeout` to read that answer.
void AcceptWebSocket(std::shared_ptr<ClientStream> stream,
                     const boost::beast::http::request<boost::beast::http::string_body>& request,
                     WebSocketOptions options, std::chrono::milliseconds timeout,
                     WebSocket::Opened opened);

}  // namespace umwelt
