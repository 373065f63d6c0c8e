#include "services/content/text_file.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";
constexpr const char* kSaveAsUtf8 = "Save the file as UTF-8.";

// Converts as much as is valid, and tells whether that was all.
bool ConvertToUtf8(const char* encoding, std::string bytes, std::string& text) {
  text.clear();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return false;
  text.resize(bytes.size() * 3);
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0;
}

// Without a byte order mark, the zeros beside the first character give a wide encoding away.
const char* WideEncoding(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return nullptr;
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

bool HasAccents(std::string_view line) {
  return std::ranges::any_of(line, [](unsigned char c) { return c >= 0x80; });
}

std::optional<Lines> DecodeLines(std::string bytes, std::string_view file, Problems& problems) {
  if (const char* encoding = WideEncoding(bytes)) {
    std::string text;
    if (!ConvertToUtf8(encoding, std::move(bytes), text)) {
      problems.Add({file, static_cast<int>(std::ranges::count(text, '\n')) + 1},
                   fmt::format("this is not valid {}", encoding), kSaveAsUtf8);
      return std::nullopt;
    }
    bytes = std::move(text);
  }
  if (bytes.find('\0') != std::string::npos) {
    const auto line = std::count(bytes.begin(), std::ranges::find(bytes, '\0'), '\n') + 1;
    problems.Add({file, static_cast<int>(line)}, "this is not text: it has a zero byte",
                 "Save the file as plain text, in UTF-8.");
    return std::nullopt;
  }
  // DOS tools end a file with Ctrl-Z.
  if (bytes.ends_with('\x1A')) bytes.pop_back();
  Lines lines = SplitLines(bytes);
  if (IsValidUtf8(bytes)) return lines;

  // A file with good UTF-8 in it is damaged, and reading it as Windows-1252 would garble that part.
  const bool damaged =
      bytes.starts_with(kUtf8Bom) || std::ranges::any_of(lines, [](const std::string& line) {
        return HasAccents(line) && IsValidUtf8(line);
      });
  for (size_t i = 0; i < lines.size(); ++i) {
    if (IsValidUtf8(lines[i])) continue;
    if (damaged || !ConvertToUtf8("WINDOWS-1252", lines[i], lines[i])) {
      problems.Add({file, static_cast<int>(i) + 1}, "this line is not valid UTF-8",
                   "Type its accented letters again, and save the file as UTF-8.");
      return std::nullopt;
    }
  }
  return lines;
}

}  // namespace

std::optional<Lines> ReadLines(const std::filesystem::path& file, Problems& problems) {
  const Source whole{file.native()};
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > kMaxFileBytes) {
    problems.Add(whole, fmt::format("the file is larger than {} MB", kMaxFileBytes >> 20),
                 "Split it into several files.");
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
  return DecodeLines(std::move(bytes), whole.file, problems);
}

Lines SplitLines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const auto end = static_cast<size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    std::string_view line = text.substr(0, end);
    // Files that were joined have byte order marks in the middle too.
    while (line.starts_with(kUtf8Bom)) line.remove_prefix(kUtf8Bom.size());
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    text.remove_prefix(end);
    // Converting CRLF to CRLF a second time gives CR CR LF.
    const size_t ending = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
    text.remove_prefix(std::min(ending, text.size()));
  }
  return lines;
}

std::optional<char32_t> RemoveControls(std::string& text) {
  const auto byte = [&](size_t i) -> char32_t {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  std::optional<char32_t> first;
  size_t kept = 0;
  for (size_t i = 0; i < text.size();) {
    char32_t c = byte(i);
    size_t size = 1;
    bool control = (c < 0x20 && c != '\t' && c != '\n') || c == 0x7F;
    if (c == 0xC2) {
      c = byte(i + 1);
      size = 2;
      control = c >= 0x80 && c < 0xA0;
    } else if (c == 0xE2) {
      c = 0x2000 | (byte(i + 1) & 0x3F) << 6 | (byte(i + 2) & 0x3F);
      size = 3;
      control = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
    if (!control) {
      text[kept++] = text[i++];
      continue;
    }
    if (!first) first = c;
    i += size;
  }
  text.resize(kept);
  return first;
}

}  // namespace umwelt::content
