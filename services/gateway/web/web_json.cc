#include "services/gateway/web/web_json.h"

#include <chrono>

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "actors/rules/language/text.h"
#include "services/net/throttle.h"
#include "services/rpc/port_limits.h"

namespace umwelt {
namespace {

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
    case kOutOfRange:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kResourceExhausted:
      return 429;
    case kCancelled:
      return 499;
    case kUnimplemented:
      return 501;
    case kUnavailable:
      return 503;
    case kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

}  // namespace

absl::Status DecodeJson(std::string_view json, google::protobuf::Message& request) {
  const auto parsed =
      google::protobuf::util::JsonStringToMessage({json.data(), json.size()}, &request);
  if (parsed.ok()) return absl::OkStatus();
  // Later lines quote the request, which may have a secret, and this message may be logged.
  const std::string cause(absl::StripPrefix(std::string(parsed.message()), ": "));
  return absl::InvalidArgumentError(fmt::format("the request is not a valid {} in JSON: {}",
                                                request.GetTypeName(),
                                                Trim(cause.substr(0, cause.find('\n')))));
}

std::string EncodeJson(const google::protobuf::Message& message) {
  std::string json;
  google::protobuf::util::MessageToJsonString(message, &json);
  return json;
}

HttpResponse JsonResponse(const google::protobuf::Message& message) {
  return {200, "application/json", EncodeJson(message), {{"Cache-Control", "no-store"}}};
}

HttpResponse ErrorResponse(const absl::Status& error) {
  return ErrorResponse(error, HttpStatusOf(error.code()));
}

HttpResponse ErrorResponse(const absl::Status& error, int http_status) {
  google::protobuf::Struct body;
  auto& fields = *body.mutable_fields();
  fields["code"].set_string_value(absl::StatusCodeToString(error.code()));
  fields["message"].set_string_value(
      Sanitize(std::string(error.message().substr(0, kMaxStatusMessageBytes))));
  HttpResponse response = JsonResponse(body);
  response.status = http_status;
  if (const auto delay = RetryDelayOf(error)) {
    response.headers["Retry-After"] =
        std::to_string(std::chrono::ceil<std::chrono::seconds>(*delay).count());
  }
  return response;
}

}  // namespace umwelt
