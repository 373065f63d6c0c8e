#include "services/content/tiled/source/tile_data.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "services/content/tiled/source/json_form.h"

namespace umwelt::tiled {
namespace {

constexpr size_t kBytesInTile = 4;

// Each of these stops one tile beyond `count`.
std::vector<uint32_t> DecodeElements(const Element& holder, size_t count) {
  std::vector<uint32_t> gids;
  for (const pugi::xml_node node : holder.node().children("tile")) {
    const Element tile(holder.document(), node);
    gids.push_back(tile.Has("gid") ? static_cast<uint32_t>(tile.Whole("gid", 0, UINT32_MAX)) : 0);
    if (gids.size() > count) break;
  }
  return gids;
}

std::vector<uint32_t> DecodeCsv(const Element& holder, size_t count) {
  const auto separates = [](char c) { return c == ',' || absl::ascii_isspace(c); };
  const char* const begin = holder.node().child_value();
  const char* const end = begin + std::strlen(begin);
  std::vector<uint32_t> gids;
  for (const char* word = std::find_if_not(begin, end, separates);
       word != end && gids.size() <= count;) {
    const char* const word_end = std::find_if(word, end, separates);
    const auto [stop, error] = std::from_chars(word, word_end, gids.emplace_back());
    if (error != std::errc() || stop != word_end) {
      SourceLocation source = holder.source();
      if (!holder.Has(kJsonOffset)) source.line += static_cast<int>(std::count(begin, word, '\n'));
      throw MapError(
          source, fmt::format("{} is not the number of a tile", content::Quote({word, word_end})),
          "Mend it, or save the file again from Tiled.");
    }
    word = std::find_if_not(word_end, end, separates);
  }
  return gids;
}

// Both of these return how much of `out` they filled, or nothing if that was not all of the input.
std::optional<size_t> Inflate(std::string& packed, std::string& out) {
  // With this, zlib takes either its own header or gzip's.
  constexpr int kAnyHeader = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kAnyHeader) != Z_OK) return std::nullopt;
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status != Z_STREAM_END) return std::nullopt;
  return stream.total_out;
}

std::optional<size_t> Unzstd(const std::string& packed, std::string& out) {
  const size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
  if (ZSTD_isError(size) != 0) return std::nullopt;
  return size;
}

std::vector<uint32_t> DecodeBase64(const Element& holder, std::string_view compression,
                                   size_t count) {
  std::string bytes;
  if (!absl::Base64Unescape(holder.node().child_value(), &bytes)) {
    holder.Refuse("the tiles are not valid base64");
  }
  if (!compression.empty()) {
    if (compression != "gzip" && compression != "zlib" && compression != "zstd") {
      holder.Refuse(fmt::format("unknown compression {}", content::Quote(compression)),
                    "Use gzip, zlib or zstd.");
    }
    std::string plain((count + 1) * kBytesInTile, '\0');
    const auto size = compression == "zstd" ? Unzstd(bytes, plain) : Inflate(bytes, plain);
    if (!size) {
      holder.Refuse(fmt::format("the {} data is damaged, or has more than the layer's {} tiles",
                                compression, count));
    }
    plain.resize(*size);
    bytes.swap(plain);
  }
  if (bytes.size() % kBytesInTile != 0) holder.Refuse("the data ends in the middle of a tile");
  std::vector<uint32_t> gids(std::min(bytes.size() / kBytesInTile, count + 1));
  for (size_t i = 0; i < gids.size() * kBytesInTile; ++i) {
    gids[i / kBytesInTile] |= uint32_t{static_cast<uint8_t>(bytes[i])} << (8 * (i % kBytesInTile));
  }
  return gids;
}

}  // namespace

std::vector<uint32_t> DecodeTiles(const Element& data, const Element& holder, size_t count) {
  const std::string_view encoding = data.Text("encoding");
  std::vector<uint32_t> gids;
  if (encoding.empty()) {
    gids = DecodeElements(holder, count);
  } else if (encoding == "csv") {
    gids = DecodeCsv(holder, count);
  } else if (encoding == "base64") {
    gids = DecodeBase64(holder, data.Text("compression"), count);
  } else {
    data.Refuse(fmt::format("unknown encoding {}", content::Quote(encoding)), "Use csv or base64.");
  }
  if (gids.size() != count) {
    holder.Refuse(fmt::format("this should have {} tiles, and has {}", count,
                              gids.size() > count ? "more" : std::to_string(gids.size())));
  }
  return gids;
}

}  // namespace umwelt::tiled
