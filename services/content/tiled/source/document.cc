#include "services/content/tiled/source/document.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <system_error>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "services/content/tiled/source/json_form.h"
#include "services/content/tiled/source/label.h"

namespace umwelt::tiled {
namespace {

constexpr const char* kMendFile = "Mend it, or save the file again from Tiled.";

std::string ReadMapText(const std::filesystem::path& file) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) > kMaxMapBytes && !error) {
    throw MapError({file.native()},
                   fmt::format("the file is larger than {} MB", kMaxMapBytes >> 20),
                   "In the map's properties, choose a compressed Tile Layer Format.");
  }
  content::Problems problems;
  std::optional<std::string> text = content::ReadText(file, kMaxMapBytes, problems);
  if (!text) throw MapError(problems.List().front());
  return *std::move(text);
}

}  // namespace

Document::Document(std::string_view file, const char* root) : file_(file) {
  const std::string text = ReadMapText(file);
  bytes_ = text.size();
  for (uint32_t i = 1; i < text.size(); ++i) {
    if (text[i - 1] == '\n' || (text[i - 1] == '\r' && text[i] != '\n' && text[i] != '\r')) {
      line_starts_.push_back(i);
    }
  }
  if (Trim(text).starts_with('{')) {
    if (const std::optional<JsonFault> fault = TranslateJson(text, root, tree_)) {
      throw MapError(Locate(fault->offset), fault->message, kMendFile);
    }
  } else if (const pugi::xml_parse_result parsed = tree_.load_buffer(
                 text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
             !parsed) {
    throw MapError(Locate(parsed.offset),
                   "this is not valid XML: " + absl::AsciiStrToLower(parsed.description()),
                   kMendFile);
  }
  const Element top(*this, tree_.document_element());
  if (std::string_view(top.node().name()) != root) {
    top.Refuse(
        fmt::format("this is a {}, and not a Tiled {}", content::Quote(top.node().name()), root),
        fmt::format("Give a file that Tiled has saved as a {}.", root));
  }
}

SourceLocation Document::Locate(pugi::xml_node node) const {
  const pugi::xml_attribute in_json = node.attribute(kJsonOffset);
  return Locate(in_json.empty() ? node.offset_debug() : in_json.as_int());
}

SourceLocation Document::Locate(ptrdiff_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, std::max<ptrdiff_t>(offset, 0));
  return {file_, static_cast<int>(next - line_starts_.begin()) + 1};
}

double Element::Number(const char* name, double fallback) const {
  if (!Has(name)) return fallback;
  if (const std::optional<double> number = ParseCoordinate(Text(name))) return *number;
  Refuse(fmt::format("\"{}\" is {}, and must be a number from -{} to {}", name,
                     content::Quote(Text(name)), kMaxCoordinate, kMaxCoordinate));
}

int64_t Element::Whole(const char* name, int64_t min, int64_t max) const {
  if (!Has(name)) Refuse(fmt::format("this {} has no \"{}\"", node_.name(), name));
  const std::optional<double> number = ParseNumber(Text(name));
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(min) ||
      *number > static_cast<double>(max)) {
    Refuse(fmt::format("\"{}\" is {}, and must be a whole number from {} to {}", name,
                       content::Quote(Text(name)), min, max),
           "Change it in Tiled.");
  }
  return static_cast<int64_t>(*number);
}

std::filesystem::path Element::Path(const char* name) const {
  return NamedFile(document_->file(), Text(name));
}

void Element::Refuse(const std::string& message, const std::string& remedy) const {
  throw MapError(source(), message, remedy);
}

}  // namespace umwelt::tiled
