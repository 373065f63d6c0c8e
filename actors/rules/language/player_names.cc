#include "actors/rules/language/player_names.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uspoof.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// No name is as long. Sorting a long run of marks takes quadratic time, so such text stays as it
// is.
constexpr size_t kMaxNormalizedBytes = 1024;

// Calls `use` with ICU's error code, and throws if that is set.
auto WithIcu(const auto& use) {
  UErrorCode status = U_ZERO_ERROR;
  auto result = use(status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return result;
}

std::string InNormalForm(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  const icu::Normalizer2* normalizer = WithIcu(form);
  std::string normal;
  return WithIcu([&](UErrorCode& status) {
           return normalizer->normalize(icu::UnicodeString::fromUTF8(text), status);
         })
      .toUTF8String(normal);
}

// Threads may share it.
const USpoofChecker* SpoofChecker() {
  static const icu::LocalUSpoofCheckerPointer checker(WithIcu([](UErrorCode& status) {
    USpoofChecker* made = uspoof_open(&status);
    if (made != nullptr) uspoof_setRestrictionLevel(made, USPOOF_HIGHLY_RESTRICTIVE);
    return made;
  }));
  return checker.getAlias();
}

std::string ConfusableSkeleton(std::string_view text) {
  icu::UnicodeString skeleton;
  std::string bytes;
  return WithIcu([&](UErrorCode& status) {
           return uspoof_getSkeletonUnicodeString(
               SpoofChecker(), 0, icu::UnicodeString::fromUTF8(text), skeleton, &status);
         })
      .toUTF8String(bytes);
}

}  // namespace

std::string NormalizeName(std::string_view name) {
  if (name.size() > kMaxNormalizedBytes) return std::string(name);
  const std::string normal = InNormalForm(icu::Normalizer2::getNFKCInstance, name);
  return fmt::to_string(fmt::join(SplitWords(normal), " "));
}

std::string NameKey(std::string_view name) {
  std::string key = Sanitize(IsAscii(name) || name.size() > kMaxNormalizedBytes
                                 ? Lowercase(name)
                                 : InNormalForm(icu::Normalizer2::getNFKCCasefoldInstance, name));
  std::ranges::replace(key, ' ', '_');
  return key;
}

// Case is folded after the first skeleton, which needs the capital to see "l" in "I". The second
// is for what only the small letter resembles, as "m" does "rn". A name may be
// written in any case, so "i" must count as "I" does. Commands ignore what only joins words.
std::string NameSkeleton(std::string_view name) {
  std::string skeleton = ConfusableSkeleton(NameKey(ConfusableSkeleton(name)));
  std::ranges::replace(skeleton, 'i', 'l');
  std::ranges::replace(skeleton, '-', ' ');
  std::ranges::replace(skeleton, '_', ' ');
  return fmt::to_string(fmt::join(SplitWords(skeleton), "_"));
}

bool HasOnlyNameCharacters(std::string_view name) {
  // More than any language puts on one letter.
  constexpr int kMaxMarks = 4;
  uint32_t allowed = U_GC_L_MASK;
  int marks = 0;
  for (bool first = true; !name.empty(); first = false) {
    const UChar32 c = TakeCodePoint(name);
    if (c < 0 || u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) return false;
    const uint32_t category = U_GET_GC_MASK(c);
    const bool joins_words = !first && (c == ' ' || c == '-' || c == '_');
    marks = (category & U_GC_M_MASK) != 0 ? marks + 1 : 0;
    if (((category & allowed) == 0 && !joins_words) || marks > kMaxMarks) return false;
    allowed = U_GC_L_MASK | U_GC_ND_MASK;
    if ((category & (U_GC_L_MASK | U_GC_M_MASK)) != 0) allowed |= U_GC_MN_MASK | U_GC_MC_MASK;
  }
  return true;
}

bool IsDeceptiveName(std::string_view name) {
  return WithIcu([&](UErrorCode& status) {
    return uspoof_check2UnicodeString(SpoofChecker(), icu::UnicodeString::fromUTF8(name), nullptr,
                                      &status) != 0;
  });
}

std::pair<std::string_view, std::string_view> SplitLeadingName(std::string_view line) {
  const size_t quote = line.starts_with('"') ? line.find('"', 2) : std::string_view::npos;
  if (quote != std::string_view::npos)
    return {line.substr(1, quote - 1), Trim(line.substr(quote + 1))};
  const size_t blank = std::min(line.find(' '), line.size());
  return {line.substr(0, blank), Trim(line.substr(blank))};
}

}  // namespace umwelt
