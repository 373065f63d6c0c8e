#include "actors/rules/mind/memory.h"

#include <algorithm>

namespace umwelt {
namespace {

// For a path that begins with `root`.
bool IsAtOrBeneath(std::string_view path, std::string_view root) {
  return path.size() == root.size() || path[root.size()] == '.';
}

}  // namespace

const Value* Memory::Find(std::string_view path) const {
  const auto found = entries_.find(path);
  return found == entries_.end() ? nullptr : &found->second.value;
}

std::optional<double> Memory::Number(std::string_view path) const {
  const double* number = std::get_if<double>(Find(path));
  return number == nullptr ? std::nullopt : std::optional(*number);
}

std::string_view Memory::Text(std::string_view path) const {
  const auto* text = std::get_if<std::string>(Find(path));
  return text == nullptr ? std::string_view() : *text;
}

void Memory::Set(std::string_view path, const Value& value) {
  if (const auto old = entries_.find(path); old != entries_.end()) {
    if (old->second.value != value) old->second = {value, ++version_};
    return;
  }
  if (entries_.size() >= kMaxEntries) {
    entries_.erase(std::ranges::min_element(
        entries_, {}, [](const auto& entry) { return entry.second.version; }));
  }
  entries_.emplace(path, Engram{value, ++version_});
}

template <typename Doomed>
void Memory::ForgetIf(std::string_view path, const Doomed& doomed) {
  for (auto entry = entries_.lower_bound(path);
       entry != entries_.end() && entry->first.starts_with(path);) {
    if (IsAtOrBeneath(entry->first, path) && doomed(entry->first)) {
      entry = entries_.erase(entry);
      ++version_;
    } else {
      ++entry;
    }
  }
}

void Memory::Forget(std::string_view path) {
  ForgetIf(path, [](const std::string&) { return true; });
}

void Memory::CopyFrom(const Memory& other, std::string_view path) {
  ForgetIf(path, [&](const std::string& own) { return other.Find(own) == nullptr; });
  for (auto entry = other.entries_.lower_bound(path);
       entry != other.entries_.end() && entry->first.starts_with(path); ++entry) {
    if (IsAtOrBeneath(entry->first, path)) Set(entry->first, entry->second.value);
  }
}

void Memory::Save(google::protobuf::RepeatedPtrField<v1::Property>& out) const {
  for (const auto& [path, engram] : entries_) out.Add(MakeProperty(path, engram.value));
}

}  // namespace umwelt
