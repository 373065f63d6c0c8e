#include "services/content/definitions/built_in.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "services/content/files/embedded.h"

namespace umwelt::content {

YamlValue BuiltInSection(std::string_view key, Problems& problems) {
  static const Node kNothing;
  static const Node kSections = [] {
    Node all{.type = Node::Type::kMap};
    for (const auto& [path, text] : EmbeddedFiles()) {
      if (!path.starts_with("built_in/")) continue;
      Node file;
      Problems none;
      BuildTree(std::string(text), kPreludeFile, file, none);
      std::ranges::move(file.children, std::back_inserter(all.children));
    }
    return all;
  }();
  const YamlValue sections(kSections, kPreludeFile, problems);
  return sections.Find(key).value_or(YamlValue(kNothing, kPreludeFile, problems));
}

}  // namespace umwelt::content
