#include "services/content/pictures.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"

namespace umwelt::content {
namespace {

bool IsPng(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }
bool IsJpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }
bool IsWebp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.size() > 8 && bytes.substr(8).starts_with("WEBP");
}
// Without the namespace, a browser draws nothing.
bool IsSvg(std::string_view bytes) {
  pugi::xml_document document;
  return document.load_buffer(bytes.data(), bytes.size()) &&
         std::string_view(document.child("svg").attribute("xmlns").value()) ==
             "http://www.w3.org/2000/svg";
}

struct PictureFormat {
  std::string_view extension;
  const char* media_type;
  bool (*matches)(std::string_view bytes);
  // Follows "this is not".
  const char* description;
};

constexpr auto kPictureFormats = std::to_array<PictureFormat>({
    {".png", "image/png", IsPng, "a PNG image"},
    {".jpg", "image/jpeg", IsJpeg, "a JPEG image"},
    {".jpeg", "image/jpeg", IsJpeg, "a JPEG image"},
    {".webp", "image/webp", IsWebp, "a WebP image"},
    {".svg", "image/svg+xml", IsSvg,
     "well-formed XML that begins <svg xmlns=\"http://www.w3.org/2000/svg\">"},
});

// Returns nothing after reporting a problem.
std::optional<v1::Picture> ReadPicture(const std::filesystem::path& folder,
                                       const std::filesystem::path& file, Problems& problems) {
  const auto refuse = [&](const std::string& message, const char* remedy) {
    problems.Add({file.native()}, message, remedy);
    return std::nullopt;
  };
  std::filesystem::path name;
  for (const auto& part : file.lexically_relative(folder) | std::views::drop(1)) name /= part;
  if (name.native() != Sanitize(name.native()))
    return refuse("a picture's name must be plain text in UTF-8", "Rename it.");
  const auto* const format = std::ranges::find(
      kPictureFormats, Lowercase(name.extension().native()), &PictureFormat::extension);
  if (format == kPictureFormats.end())
    return refuse("a picture must be PNG, SVG, WebP or JPEG", "Convert it, or move it elsewhere.");
  std::optional<std::string> bytes =
      ReadBytes(file, kMaxPictureBytes, "Make it smaller, or move it elsewhere.", problems);
  if (!bytes) return std::nullopt;
  if (!format->matches(*bytes)) {
    return refuse(fmt::format("this is not {}", format->description),
                  "Export it again, in the format that its name says.");
  }
  v1::Picture picture;
  picture.set_file(name);
  picture.set_appearance(name.replace_extension());
  picture.set_media_type(format->media_type);
  picture.set_content(*std::move(bytes));
  return picture;
}

}  // namespace

void ReadPictures(const std::filesystem::path& folder,
                  const std::vector<std::filesystem::path>& files, v1::World& world,
                  Problems& problems) {
  std::map<std::string, v1::Picture> pictures;
  size_t bytes = 0;
  for (const std::filesystem::path& file : files) {
    std::optional<v1::Picture> picture = ReadPicture(folder, file, problems);
    if (!picture) continue;
    bytes += picture->content().size();
    if (bytes > kMaxAllPicturesBytes || files.size() > kMaxPictures) {
      return problems.Add({folder.native()},
                          fmt::format("a world may have {} pictures, of {} MB in all", kMaxPictures,
                                      kMaxAllPicturesBytes >> 20),
                          "Make them smaller, or ship them with your own client.");
    }
    const auto [kept, is_new] = pictures.try_emplace(picture->appearance(), *picture);
    if (is_new) continue;
    problems.Add({file.native()},
                 fmt::format("the appearance {} already has the picture {}", Quote(kept->first),
                             Quote(kept->second.file())),
                 "Keep one of them.");
  }
  for (auto& [appearance, picture] : pictures) *world.add_pictures() = std::move(picture);
}

}  // namespace umwelt::content
