#include "services/observatory/observatory.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/gateway/admin/admin_token.h"
#include "services/observatory/page_files.h"

namespace umwelt {
namespace {

constexpr std::string_view kPageRoot = "/observatory/";
constexpr std::string_view kApiRoot = "/observatory/api/";

// The page can load nothing from elsewhere and send nothing there. Without trusted types of its
// own, it cannot even turn a string into markup.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

int HttpStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    default:
      return 503;
  }
}

HttpResponse Refusal(const absl::Status& status) {
  HttpResponse response{HttpStatusOf(status), "text/plain; charset=utf-8",
                        std::string(status.message()) + '\n'};
  if (absl::IsUnauthenticated(status)) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

const char* MediaTypeOf(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  return path.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

HttpResponse FileAt(std::string_view path) {
  const std::span<const PageFile> files = PageFiles();
  const auto file = std::ranges::find(files, path.empty() ? "index.html" : path, &PageFile::path);
  if (file == files.end()) return Refusal(absl::NotFoundError("the page has no such file"));
  return {200, MediaTypeOf(file->path), std::string(file->bytes)};
}

}  // namespace

HttpResponse Observatory::Answer(const HttpRequest& request) {
  HttpResponse response = Route(request);
  response.headers.insert({{"Content-Security-Policy", kContentPolicy},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cache-Control", "no-store"}});
  return response;
}

HttpResponse Observatory::Route(const HttpRequest& request) {
  const std::string_view path = request.path;
  if (path.starts_with(kApiRoot)) {
    absl::StatusOr<std::string> json = Call(path.substr(kApiRoot.size()), request);
    return json.ok() ? HttpResponse{200, "application/json", *std::move(json)}
                     : Refusal(json.status());
  }
  if (path.starts_with(kPageRoot)) return FileAt(path.substr(kPageRoot.size()));
  if (path == "/" || request.path + '/' == kPageRoot) {
    // Relative, so that it holds behind a proxy that adds a prefix.
    return {.status = 302, .headers = {{"Location", std::string(kPageRoot.substr(1))}}};
  }
  return {.status = 404};
}

absl::StatusOr<std::string> Observatory::Call(std::string_view name, const HttpRequest& request) {
  absl::Status admitted =
      AuthorizeAdmin(request.Header("authorization"), admin_token_, request.peer);
  if (!admitted.ok()) return admitted;
  for (const auto& [key, value] : request.query) {
    if (!IsValidUtf8(value))
      return absl::InvalidArgumentError(fmt::format("\"{}\" is not UTF-8", Sanitize(key)));
  }
  const auto argument = [&](const char* key) {
    const auto found = request.query.find(key);
    return found == request.query.end() ? std::string() : found->second;
  };

  const absl::Cleanup leave = [this] { --calls_; };
  if (++calls_ > kMaxCalls)
    return absl::ResourceExhaustedError("too many pages are waiting for the world");
  if (name == "chart") return api_.Chart();
  if (name == "census") return api_.Census();
  if (name == "dialog") return api_.Dialog(argument("cursor"));
  if (name == "search") return api_.Search(argument("text"));
  if (name == "place")
    return api_.Compare(argument("key"), argument("observer"), argument("ground"));
  if (name == "entity") return api_.Inspect(argument("subject"));
  if (name == "why") return api_.Why(argument("subject"));
  return absl::NotFoundError(fmt::format("there is no call \"{}\"", Sanitize(name)));
}

}  // namespace umwelt
