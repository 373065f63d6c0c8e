#include "actors/rules/mind/state/memory.h"

#include <algorithm>
#include <utility>

namespace umwelt {
namespace {

bool IsAtOrBeneath(std::string_view path, std::string_view root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '.');
}

}  // namespace

const Value* Memory::Find(std::string_view path) const {
  const auto found = std::ranges::find(entries_, path, &Entry::path);
  return found == entries_.end() ? nullptr : &found->value;
}

std::optional<double> Memory::Number(std::string_view path) const {
  const Value* value = Find(path);
  return value != nullptr ? NumberOf(*value) : std::nullopt;
}

std::string_view Memory::Text(std::string_view path) const {
  const auto* text = std::get_if<std::string>(Find(path));
  return text == nullptr ? std::string_view() : *text;
}

void Memory::Set(std::string_view path, Value value) {
  if (const auto old = std::ranges::find(entries_, path, &Entry::path); old != entries_.end()) {
    if (Identical(old->value, value)) return;
    old->value = std::move(value);
    old->version = ++version_;
    return;
  }
  Entry fresh{std::string(path), std::move(value), ++version_};
  if (entries_.size() >= kMaxEntries)
    entries_.erase(std::ranges::min_element(entries_, {}, &Entry::version));
  entries_.reserve(entries_.size() + 1);  // Spare capacity would be wasted in every creature.
  const auto at = std::ranges::lower_bound(entries_, fresh.path, {}, &Entry::path);
  entries_.insert(at, std::move(fresh));
}

void Memory::CopyFrom(const Memory& other, std::string_view path) {
  version_ += std::erase_if(entries_, [&](const Entry& entry) {
    return IsAtOrBeneath(entry.path, path) && other.Find(entry.path) == nullptr;
  });
  for (const Entry& entry : other.entries_) {
    if (IsAtOrBeneath(entry.path, path)) Set(entry.path, entry.value);
  }
}

void Memory::Save(google::protobuf::RepeatedPtrField<v1::Property>& out) const {
  for (const Entry& entry : entries_) out.Add(MakeProperty(entry.path, entry.value));
}

}  // namespace umwelt
