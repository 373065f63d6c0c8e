// Requests and responses, as handlers see them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace umwelt {

// The request line and the headers.
inline constexpr uint32_t kMaxHttpHeaderBytes = 32 << 10;

inline constexpr const char* kPlainText = "text/plain; charset=utf-8";

struct HttpRequest {
  // `name` is in lower case. Empty if there is no such header.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }

  std::string method;
  std::string path;
  // Decoded.
  std::multimap<std::string, std::string> query;
  // Names are in lower case, and the values of a repeated name are joined with commas.
  std::map<std::string, std::string> headers;
  std::string body;
  // The body is over the limit, and has not been read.
  bool too_large = false;
  bool asks_for_websocket = false;
  // The IP address at the other end.
  std::string peer;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
  // Replaces `body`, so that slow readers of one file hold no copy each.
  std::shared_ptr<const std::string> shared_body;
};

}  // namespace umwelt
