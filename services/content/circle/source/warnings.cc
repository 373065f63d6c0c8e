#include "services/content/circle/source/warnings.h"

#include <fmt/format.h>

namespace umwelt::circle {

void Warnings::Add(content::Source source, std::string_view message, std::string_view remedy) {
  oddities_.push_back(content::MakeProblem(source, message, remedy));
}

void Warnings::Count(content::Source source, const std::string& sort, std::string_view variety) {
  const auto [entry, fresh] = sorts_.try_emplace(sort);
  if (fresh) entry->second.first = content::MakeProblem(source, sort, "");
  ++entry->second.varieties[std::string(variety)];
}

std::vector<v1::Problem> Warnings::List() const {
  std::vector<v1::Problem> list;
  for (const auto& [message, sort] : sorts_) {
    int total = 0;
    std::vector<std::string> parts;
    for (const auto& [variety, count] : sort.varieties) {
      total += count;
      if (!variety.empty()) parts.push_back(fmt::format("{} {}", variety, count));
    }
    std::string text = fmt::format("{} ({})", message, total);
    if (!parts.empty()) text += fmt::format(": {}", fmt::join(parts, ", "));
    list.emplace_back(sort.first).set_message(text);
  }
  list.insert(list.end(), oddities_.begin(), oddities_.end());
  return list;
}

}  // namespace umwelt::circle
