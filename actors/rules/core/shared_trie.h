// A collection that one thread changes, and of which it gives others copies at little cost.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace umwelt {

// For a trie whose nodes need to know nothing about what is below them.
struct NoSummary {
  void Add(const auto& /*part*/) {}
};

// A four-way trie on each entry's 64-bit `key`, from the top bits down. A change copies only the
// nodes on its path, and each of those only once between two calls of Share. Each node has a
// Summary, which is given its entries or its children's summaries by Add.
template <typename Entry, typename Summary = NoSummary>
class SharedTrie {
 public:
  struct Node {
    // That of the trie when the node or anything below it last changed.
    uint64_t version = 0;
    size_t size = 0;
    Summary summary;
    // A node has entries or children, and never both.
    std::vector<Entry> entries;
    std::array<std::shared_ptr<Node>, 4> children;

    bool leaf() const { return entries.size() == size; }
  };

  // Null if the trie is empty. Summaries are valid only in a copy that Share has returned.
  const Node* root() const { return root_.get(); }
  size_t size() const { return root_ != nullptr ? root_->size : 0; }
  // Rises with each Share.
  uint64_t version() const { return version_; }

  const Entry* Find(uint64_t key) const {
    const Node* node = root();
    for (uint64_t bits = key; node != nullptr && !node->leaf(); bits <<= 2)
      node = node->children[bits >> 62].get();
    if (node == nullptr) return nullptr;
    const auto found = std::ranges::find(node->entries, key, &Entry::key);
    return found != node->entries.end() ? &*found : nullptr;
  }

  // In no meaningful order, but in the same one after the same changes.
  void ForEach(const auto& visit) const { ForEach(root(), visit); }

  // Replaces any entry with the same key.
  void Put(Entry entry) { Put(root_, std::move(entry), 0); }
  // The key must be in the trie.
  void Erase(uint64_t key) { Erase(root_, key, 0); }

  // A copy that later changes leave alone, and that any thread may read.
  SharedTrie Share() {
    Summarize(root_.get());
    SharedTrie copy = *this;
    ++version_;
    return copy;
  }

 private:
  static constexpr size_t kMaxLeaf = 16;

  static std::shared_ptr<Node>& ChildFor(Node& node, uint64_t key, int depth) {
    return node.children[(key << (2 * depth)) >> 62];
  }

  static void ForEach(const Node* node, const auto& visit) {
    if (node == nullptr) return;
    for (const Entry& entry : node->entries) visit(entry);
    for (const auto& child : node->children) ForEach(child.get(), visit);
  }

  Node& Own(std::shared_ptr<Node>& node) const {
    if (node == nullptr || node->version != version_) {
      node = node != nullptr ? std::make_shared<Node>(*node) : std::make_shared<Node>();
      node->version = version_;
    }
    return *node;
  }

  // Returns whether the key is new.
  bool Put(std::shared_ptr<Node>& at, Entry entry, int depth) {
    Node& node = Own(at);
    if (!node.leaf()) {
      std::shared_ptr<Node>& child = ChildFor(node, entry.key, depth);
      const bool added = Put(child, std::move(entry), depth + 1);
      node.size += added ? 1 : 0;
      return added;
    }
    const auto old = std::ranges::find(node.entries, entry.key, &Entry::key);
    if (old != node.entries.end()) {
      *old = std::move(entry);
      return false;
    }
    node.entries.reserve(++node.size);
    node.entries.push_back(std::move(entry));
    if (node.size <= kMaxLeaf) return true;
    for (Entry& each : std::exchange(node.entries, {})) {
      std::shared_ptr<Node>& child = ChildFor(node, each.key, depth);
      Put(child, std::move(each), depth + 1);
    }
    return true;
  }

  void Erase(std::shared_ptr<Node>& at, uint64_t key, int depth) {
    if (at->size == 1) return at.reset();
    Node& node = Own(at);
    if (node.leaf()) {
      node.entries.erase(std::ranges::find(node.entries, key, &Entry::key));
    } else {
      Erase(ChildFor(node, key, depth), key, depth + 1);
    }
    if (--node.size > kMaxLeaf / 2) return;
    for (auto& child : std::exchange(node.children, {}))
      ForEach(child.get(), [&](const Entry& entry) { node.entries.push_back(entry); });
  }

  void Summarize(Node* node) const {
    if (node == nullptr || node->version != version_) return;
    node->summary = {};
    for (const Entry& entry : node->entries) node->summary.Add(entry);
    for (const auto& child : node->children) {
      Summarize(child.get());
      if (child != nullptr) node->summary.Add(child->summary);
    }
  }

  std::shared_ptr<Node> root_;
  uint64_t version_ = 1;
};

}  // namespace umwelt
