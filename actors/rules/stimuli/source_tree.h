// Finds the sources that an observer receives best, without looking at the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <absl/container/inlined_vector.h>

#include "actors/rules/core/shared_trie.h"
#include "actors/rules/stimuli/bounds.h"
#include "actors/rules/stimuli/perception_state.h"

namespace umwelt {

// What holds for some sources.
struct SourceBounds {
  // Wherever they are until they are indexed again.
  BoundingBox box;
  // Of what gets out of their holders.
  PeakIntensities peaks;
  bool moving = false;

  void Add(const SourceBounds& other) {
    box.Add(other.box);
    peaks.Add(other.peaks);
    moving = moving || other.moving;
  }
};

struct IndexedSource : SourceBounds {
  // See SpatialKey.
  uint64_t key = 0;
  // The version of the tree in which it was put.
  uint64_t version = 0;
  Handle handle = Handle::kNone;
  SourcePtr source;
};

// With SpatialKey, the trie is a quadtree.
using SourceTree = SharedTrie<IndexedSource, SourceBounds>;

// The top bits halve the Place again and again, down to about a metre. The rest are the visit's,
// which makes the key unique and splits a heap that lies on one spot.
uint64_t SpatialKey(const v1::Place& place, Vec spot, uint64_t visit);

struct TreeSearch {
  Vec centre;
  // Sources that are at rest, and were as they are in this version of the tree, are passed over.
  uint64_t since = 0;
  // So are those whose bound is below this. The visitor may raise it.
  double least = 0;
};

// Calls `visit` with the sources, those with the higher bounds roughly first, until it returns
// false. `bound` is given their peak intensities and their least distance from the centre.
void Search(const SourceTree& tree, const TreeSearch& search, const auto& bound,
            const auto& visit) {
  using Open = std::pair<double, const SourceTree::Node*>;
  absl::InlinedVector<Open, 64> open;
  const auto bound_of = [&](const SourceBounds& bounds, uint64_t version) {
    if (version <= search.since && !bounds.moving) return -1.0;
    return bound(bounds.peaks, bounds.box.MetresFrom(search.centre));
  };
  const auto add = [&](const SourceTree::Node* node) {
    const double most = node != nullptr ? bound_of(node->summary, node->version) : -1;
    if (most < search.least) return;
    open.emplace_back(most, node);
    std::ranges::push_heap(open, {}, &Open::first);
  };
  for (add(tree.root()); !open.empty() && open.front().first >= search.least;) {
    const SourceTree::Node& node = *open.front().second;
    std::ranges::pop_heap(open, {}, &Open::first);
    open.pop_back();
    for (const auto& child : node.children) add(child.get());
    for (const IndexedSource& entry : node.entries) {
      if (bound_of(entry, entry.version) >= search.least && !visit(entry)) return;
    }
  }
}

}  // namespace umwelt
