// Every value of a kind's bulk, for `umwelt check --explain`.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "umwelt/v1/bulk.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// `key` is a kind's or a door's.
absl::StatusOr<v1::BulkReport> ExplainKind(const v1::World& world, const std::string& key);

// A table, with a line for each value.
std::string Describe(const v1::BulkReport& explanation);

}  // namespace umwelt
