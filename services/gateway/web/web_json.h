// The protocol's messages and statuses as JSON, in protobuf's canonical mapping.
#pragma once

#include <string>
#include <string_view>

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include "services/http/http_message.h"

namespace umwelt {

// INVALID_ARGUMENT says what is wrong, which may be an unknown field.
absl::Status DecodeJson(std::string_view json, google::protobuf::Message& request);
std::string EncodeJson(const google::protobuf::Message& message);

HttpResponse JsonResponse(const google::protobuf::Message& message);
// With the HTTP status that google/rpc/code.proto gives the error's code.
HttpResponse ErrorResponse(const absl::Status& error);
// For what HTTP has a more exact status for.
HttpResponse ErrorResponse(const absl::Status& error, int http_status);

}  // namespace umwelt
