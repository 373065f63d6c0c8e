// Bans and mutes, temporary or permanent.
#pragma once

#include <string>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/common.pb.h"

namespace umwelt {

inline Time EndOf(const v1::Sanction& sanction) {
  return sanction.until_ms() == 0 ? Time::max() : TimeOf(sanction.until_ms());
}

// Completes "You are muted": " until 2030-01-01 12:00:00 UTC: spam", or nothing at all.
std::string DescribeSanction(const v1::Sanction& sanction);

}  // namespace umwelt
