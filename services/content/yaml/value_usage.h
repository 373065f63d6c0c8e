// A record of how the loader reads one value. starter/schema.cc makes the JSON Schema from these.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace umwelt::content {

struct ValueUsage {
  // The name and the help must be static strings.
  struct Key {
    std::string_view name;
    std::string_view help;
    bool required = false;
  };

  void AddKey(const Key& key) {
    if (std::ranges::count(keys, key.name, &Key::name) == 0) keys.push_back(key);
  }
  void AddItems() {
    if (!items) items = std::make_unique<ValueUsage>();
  }
  ValueUsage& AddEntries() {
    if (!entries) entries = std::make_unique<ValueUsage>();
    return *entries;
  }

  bool text = false;
  bool quantity = false;
  bool point = false;
  // The word `none`.
  bool none = false;
  // If there are any, no other text is valid.
  std::vector<std::string> choices;
  // Texts for an editor to suggest.
  std::vector<std::string> examples;
  // A map's fixed keys.
  std::vector<Key> keys;
  // The values under keys that the builder chooses.
  std::unique_ptr<ValueUsage> entries;
  // A list's items.
  std::unique_ptr<ValueUsage> items;
};

}  // namespace umwelt::content
