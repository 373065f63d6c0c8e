// How varied the talk of a run is. Messages are alike if their purpose, topic and value are.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "umwelt/v1/dialog.pb.h"

namespace umwelt {

// Its memory does not grow with the length of a run, since the benchmark measures the heap.
class TalkTally {
 public:
  struct Summary {
    int64_t utterances = 0;
    // Two messages whose hashes collide count as one, so this may be a little low.
    size_t distinct = 0;
    // The largest share of any 24 hours' utterances that four messages made up.
    double most_share_of_four = 0;
  };

  // An utterance that several have heard counts once.
  void Add(const v1::DialogTrace& trace);
  Summary Finish();

 private:
  static constexpr size_t kHashes = size_t{1} << 20;

  void EndDay();

  Summary summary_;
  std::unique_ptr<std::bitset<kHashes>> seen_ = std::make_unique<std::bitset<kHashes>>();
  int64_t day_ends_ms_ = 0;
  // By the message's hash.
  std::map<size_t, int> today_;
  // When each speaker was last heard, and saying what.
  std::map<uint64_t, std::pair<int64_t, size_t>> latest_;
};

}  // namespace umwelt
