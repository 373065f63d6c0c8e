#include "actors/rules/core/sanction.h"

#include <fmt/chrono.h>

namespace umwelt {

std::string DescribeSanction(const v1::Sanction& sanction) {
  std::string terms;
  if (sanction.until_ms() != 0) {
    terms = fmt::format(" until {:%F %T} UTC", fmt::gmtime((sanction.until_ms() + 999) / 1000));
  }
  return sanction.reason().empty() ? terms : terms + ": " + sanction.reason();
}

}  // namespace umwelt
