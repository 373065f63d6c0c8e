// Translates Tiled's JSON into the elements of its XML, so that one reader serves both.
#pragma once

#include <cstddef>
#include <optional>
#include <pugixml.hpp>
#include <string>

namespace umwelt::tiled {

// The attribute that has where in the text an element began.
inline constexpr const char* kJsonOffset = "@offset";

struct JsonFault {
  ptrdiff_t offset = 0;
  std::string message;
};

// `root` names the outermost element, if the text does not say what it is.
std::optional<JsonFault> TranslateJson(const std::string& text, const char* root,
                                       pugi::xml_document& tree);

}  // namespace umwelt::tiled
