// The web page for builders and operators, and the JSON that it reads.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <utility>

#include "services/http/http_server.h"
#include "services/observatory/observatory_api.h"

namespace umwelt {

// The page's files are the same for every world, and public. The API needs the admin token. There
// is no thread or timer, so an idle observatory costs nothing.
class Observatory {
 public:
  // API calls beyond this many at once are refused, so that threads remain for the page's files.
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
