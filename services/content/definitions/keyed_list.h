// Edits a repeated field by key, without searching it for each edit.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <google/protobuf/repeated_ptr_field.h>

namespace umwelt::content {

// Erased items stay in the field until the destructor. Nothing else may change the field meanwhile.
template <typename T>
class KeyedList {
 public:
  template <typename KeyOf>
  KeyedList(google::protobuf::RepeatedPtrField<T>& list, KeyOf key_of) : list_(list) {
    for (T& item : list) items_.emplace(std::invoke(key_of, item), &item);
  }
  KeyedList(const KeyedList&) = delete;
  KeyedList& operator=(const KeyedList&) = delete;

  ~KeyedList() {
    if (erased_.empty()) return;
    const auto end = std::stable_partition(list_.pointer_begin(), list_.pointer_end(),
                                           [&](const T* item) { return !erased_.contains(item); });
    const auto kept = static_cast<int>(end - list_.pointer_begin());
    list_.DeleteSubrange(kept, list_.size() - kept);
  }

  T* Find(std::string_view key) const {
    const auto found = items_.find(key);
    return found == items_.end() ? nullptr : found->second;
  }

  // A new item is empty, and comes last.
  T& FindOrAdd(const std::string& key) {
    T*& item = items_[key];
    if (item == nullptr) item = list_.Add();
    return *item;
  }

  void Erase(const std::string& key) {
    if (const auto entry = items_.extract(key)) erased_.insert(entry.mapped());
  }

 private:
  google::protobuf::RepeatedPtrField<T>& list_;
  std::map<std::string, T*, std::less<>> items_;
  std::set<const T*> erased_;
};

}  // namespace umwelt::content
