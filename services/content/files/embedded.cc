#include "services/content/files/embedded.h"

namespace umwelt::content {

const std::map<std::string_view, std::string_view>& EmbeddedFiles() {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include "embedded_files.inc"
  };
  return kFiles;
}

}  // namespace umwelt::content
