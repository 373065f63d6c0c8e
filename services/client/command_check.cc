#include "services/client/command_check.h"

#include <algorithm>
#include <limits>

#include <absl/strings/str_cat.h>

#include "services/client/utf8_check.h"

namespace umwelt {
namespace {

constexpr int kDeepestData = 12;

bool IsDeeperThan(const v1::Data& data, int depth) {
  return depth == 0 ||
         std::ranges::any_of(data.list().items(),
                             [&](const v1::Data& item) { return IsDeeperThan(item, depth - 1); }) ||
         std::ranges::any_of(data.record().fields(), [&](const v1::Data::Record::Field& field) {
           return IsDeeperThan(field.value(), depth - 1);
         });
}

}  // namespace

absl::Status CheckCommand(v1::Command command, size_t max_bytes) {
  // The command must fit with the longest id that it may be given.
  command.set_id(std::numeric_limits<uint64_t>::max());
  if (command.ByteSizeLong() > max_bytes) {
    return absl::InvalidArgumentError(absl::StrCat("that command is too long: it takes ",
                                                   command.ByteSizeLong(),
                                                   " bytes, and the limit is ", max_bytes));
  }
  if (IsDeeperThan(command.order().data(), kDeepestData))
    return absl::InvalidArgumentError(absl::StrCat("data may be nested ", kDeepestData, " deep"));
  if (!HasOnlyUtf8(command)) return absl::InvalidArgumentError("that command is not valid UTF-8");
  return absl::OkStatus();
}

}  // namespace umwelt
