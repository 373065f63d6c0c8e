// What the web port serves to GET: the page, and the world's pictures.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "services/http/http_message.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

inline constexpr std::string_view kPicturesPath = "/pictures/";

// Empty if the page has no such file.
std::optional<HttpResponse> ServePage(const HttpRequest& request);

// For a path that starts with kPicturesPath: one picture, or each appearance's file as JSON.
HttpResponse ServePictures(const HttpRequest& request,
                           const std::shared_ptr<const v1::World>& world);

}  // namespace umwelt
