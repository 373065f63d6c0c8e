#include "services/content/importing/warnings.h"

#include <fmt/format.h>

namespace umwelt {

void Warnings::Add(content::SourceLocation source, std::string_view message,
                   std::string_view remedy) {
  single_.push_back(content::MakeProblem(source, message, remedy));
}

void Warnings::Count(content::SourceLocation source, const std::string& message,
                     std::string_view variety) {
  const auto [entry, fresh] = counted_.try_emplace(message);
  if (fresh) entry->second.first = content::MakeProblem(source, message, "");
  ++entry->second.varieties[std::string(variety)];
}

std::vector<v1::Problem> Warnings::List() const {
  std::vector<v1::Problem> list;
  for (const auto& [message, counted] : counted_) {
    int total = 0;
    std::vector<std::string> parts;
    for (const auto& [variety, count] : counted.varieties) {
      total += count;
      if (!variety.empty()) parts.push_back(fmt::format("{} {}", variety, count));
    }
    std::string text = fmt::format("{} ({})", message, total);
    if (!parts.empty()) text += fmt::format(": {}", fmt::join(parts, ", "));
    list.emplace_back(counted.first).set_message(text);
  }
  list.insert(list.end(), single_.begin(), single_.end());
  return list;
}

}  // namespace umwelt
