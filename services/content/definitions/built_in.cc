#include "services/content/definitions/built_in.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "services/content/files/embedded.h"

namespace umwelt::content {

YamlValue BuiltInSection(std::string_view key, Problems& problems) {
  static const YamlNode kNothing;
  static const YamlNode kSections = [] {
    YamlNode all{.type = YamlNode::Type::kMap};
    for (const auto& [path, text] : EmbeddedFiles()) {
      if (!path.starts_with("built_in/")) continue;
      YamlNode file;
      Problems none;
      BuildTree(std::string(text), kBuiltInFile, file, none);
      std::ranges::move(file.children, std::back_inserter(all.children));
    }
    return all;
  }();
  const YamlValue sections(kSections, kBuiltInFile, problems);
  return sections.Find(key).value_or(YamlValue(kNothing, kBuiltInFile, problems));
}

}  // namespace umwelt::content
