#include "services/gateway/web/web_files.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>

#include "services/gateway/web/page_files.h"
#include "services/gateway/web/web_json.h"

namespace umwelt {
namespace {

constexpr const char* kPagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
// An SVG that is opened as a document runs no script, and has no origin to read tokens from.
constexpr const char* kPicturePolicy =
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

// A browser keeps it, but asks each time whether a reload or a new release has changed it.
HttpResponse FileResponse(std::shared_ptr<const std::string> bytes, std::string type,
                          const char* policy) {
  return {.type = std::move(type),
          .headers = {{"Cache-Control", "no-cache"},
                      {"Content-Security-Policy", policy},
                      {"ETag", fmt::format("\"{:x}\"", std::hash<std::string>()(*bytes))}},
          .shared_body = std::move(bytes)};
}

HttpResponse UnlessCached(HttpResponse file, const HttpRequest& request) {
  if (request.Header("if-none-match").find(file.headers.at("ETag")) == std::string::npos)
    return file;
  return {.status = 304, .headers = std::move(file.headers)};
}

std::map<std::string, HttpResponse> PageByPath() {
  const std::map<std::string, std::string> types = {
      {".html", "text/html"}, {".js", "text/javascript"}, {".css", "text/css"}};
  std::map<std::string, HttpResponse> files;
  for (const auto& [name, bytes] : PlayPageFiles()) {
    const std::string& type = types.at(std::filesystem::path(name).extension());
    files[fmt::format("/{}", name)] =
        FileResponse(std::make_shared<std::string>(bytes), type + "; charset=utf-8", kPagePolicy);
  }
  files["/"] = files.at("/index.html");
  return files;
}

}  // namespace

std::optional<HttpResponse> ServePage(const HttpRequest& request) {
  static const std::map<std::string, HttpResponse> kFiles = PageByPath();
  const auto file = kFiles.find(request.path);
  if (file == kFiles.end()) return std::nullopt;
  return UnlessCached(file->second, request);
}

HttpResponse ServePictures(const HttpRequest& request,
                           const std::shared_ptr<const v1::World>& world) {
  const std::string file = request.path.substr(kPicturesPath.size());
  if (file.empty()) {
    google::protobuf::Struct index;
    for (const v1::Picture& picture : world->pictures())
      (*index.mutable_fields())[picture.appearance()].set_string_value(picture.file());
    return JsonResponse(index);
  }
  const auto picture = std::ranges::find(world->pictures(), file, &v1::Picture::file);
  if (picture == world->pictures().end())
    return ErrorResponse(absl::NotFoundError("the world has no such picture"));
  return UnlessCached(
      FileResponse({world, &picture->content()}, picture->media_type(), kPicturePolicy), request);
}

}  // namespace umwelt
