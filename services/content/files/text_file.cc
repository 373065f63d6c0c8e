#include "services/content/files/text_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace umwelt::content {
namespace {

// Decodes up to the first invalid byte. Returns true if there is none.
bool Decode(std::string_view bytes, const char* encoding, std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  // ICU makes at most two code units of a byte.
  std::u16string units(2 * bytes.size(), u'\0');
  const int32_t size =
      ucnv_toUChars(converter.getAlias(), units.data(), static_cast<int32_t>(units.size()),
                    bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  icu::UnicodeString(false, units.data(), size).toUTF8String(text);
  return U_SUCCESS(status);
}

// Only the builder knows the encoding, so the command has a placeholder for it.
std::string ConversionAdvice(std::string_view file, std::string_view examples) {
  return fmt::format(
      "Save the file as UTF-8. Or put its encoding, such as {0}, for ENCODING in "
      "`iconv -f ENCODING -t UTF-8 < '{1}' > '{1}.new' && mv -- '{1}.new' '{1}'`.",
      examples, absl::StrReplaceAll(std::string(file), {{"'", R"('\'')"}}));
}

std::optional<std::string> DecodeText(std::string_view bytes, std::string_view file,
                                      const Encoding& fallback, Problems& problems) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()),
                                                   nullptr, &status);
  const char* encoding = marked != nullptr ? marked : fallback.name.c_str();
  std::string text;
  const bool valid = Decode(bytes, encoding, text);
  if (marked != nullptr && text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const size_t zero = text.find('\0');
  if (valid && zero == std::string::npos) return text;

  const SourceLocation source{file,
                              static_cast<int>(SplitLines(text.substr(0, zero) + '?').size())};
  if (zero != std::string::npos) {
    problems.Add(source, fmt::format("this is not text in {}: it has a zero byte", encoding),
                 ConversionAdvice(file, "UTF-16LE") + fallback.advice);
  } else {
    problems.Add(source, fmt::format("this line is not valid {}", encoding),
                 marked != nullptr ? "Type its accented letters again, and save the file as UTF-8."
                                   : ConversionAdvice(file, "WINDOWS-1252, WINDOWS-1251 or GBK") +
                                         fallback.advice);
  }
  return std::nullopt;
}

}  // namespace

bool IsKnownEncoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  return U_SUCCESS(status);
}

std::optional<std::string> ReadBytes(const std::filesystem::path& file, size_t max_bytes,
                                     const std::string& remedy, Problems& problems) {
  const SourceLocation whole{file.native()};
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > max_bytes) {
    problems.Add(whole, fmt::format("the file is larger than {} MB", max_bytes >> 20), remedy);
    return std::nullopt;
  }
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(file, std::ios::binary)
                     .read(bytes.data(), static_cast<std::streamsize>(size))) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    problems.Add(whole, "cannot read the file: " + error.message(),
                 "Check that it is an ordinary file, and that you may read it.");
    return std::nullopt;
  }
  return bytes;
}

std::optional<std::string> ReadText(const std::filesystem::path& file, size_t max_bytes,
                                    Problems& problems, const Encoding& encoding) {
  const auto bytes = ReadBytes(file, max_bytes, "Split it into several files.", problems);
  if (!bytes) return std::nullopt;
  return DecodeText(*bytes, file.native(), encoding, problems);
}

std::optional<Lines> ReadLines(const std::filesystem::path& file, Problems& problems,
                               const Encoding& encoding) {
  const std::optional<std::string> text = ReadText(file, kMaxFileBytes, problems, encoding);
  if (!text) return std::nullopt;
  return SplitLines(*text);
}

Lines SplitLines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const auto end = static_cast<size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    const std::string_view line = text.substr(0, end);
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    text.remove_prefix(end);
    // Converting CRLF to CRLF a second time gives CR CR LF.
    const size_t ending = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
    text.remove_prefix(std::min(ending, text.size()));
  }
  return lines;
}

}  // namespace umwelt::content
