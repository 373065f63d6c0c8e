// A script's data, as people write and read it.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

absl::StatusOr<v1::Data> DataFromJson(const std::string& json);
// An entity or an id is written as "#" and its number, or as its service.
std::string JsonOfData(const v1::Data& data);

}  // namespace umwelt
