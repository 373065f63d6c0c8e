// The web page for builders and operators, and the JSON that it reads.
#pragma once

#include <atomic>
#include <string>

#include "services/http/http_server.h"
#include "services/observatory/observatory_api.h"

namespace umwelt {

// The page's files are the same for every world, and open to all. Whatever tells of the world needs
// the admin token. It has no thread or timer: it works only while it answers.
class Observatory {
 public:
  // Calls that come while so many wait for the world are refused, so that the page's files find a
  // thread.
  static constexpr int kMaxCalls = HttpServer::kThreads / 2;

  Observatory(Node& node, std::string admin_token)
      : api_(node), admin_token_(std::move(admin_token)) {}

  // Safe to call from any thread. It blocks.
  HttpResponse Answer(const HttpRequest& request);

 private:
  HttpResponse Route(const HttpRequest& request);
  absl::StatusOr<std::string> Call(std::string_view name, const HttpRequest& request);

  ObservatoryApi api_;
  const std::string admin_token_;
  std::atomic<int> calls_ = 0;
};

}  // namespace umwelt
