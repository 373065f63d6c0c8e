// The files of page/, as the build has embedded them.
#pragma once

#include <span>
#include <string_view>

namespace umwelt {

struct PageFile {
  // Relative to page/.
  std::string_view path;
  std::string_view bytes;
};

std::span<const PageFile> PageFiles();

}  // namespace umwelt
