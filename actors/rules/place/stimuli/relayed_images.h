// What relays show in a Place of the lasting stimuli at their far ends.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <tuple>

#include <absl/functional/function_ref.h>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/snapshot.h"
#include "umwelt/v1/peer.pb.h"

namespace umwelt {

class RelayedImages {
 public:
  // The most images in one Place. Each observer and each relay scans them all.
  static constexpr size_t kMaxImages = 512;

  RelayedImages(const World& world, Containment& contents) : world_(world), contents_(contents) {}

  bool empty() const { return images_.empty(); }
  // Replaces the images that the relay `from` shows through `relay_end`, its part in this Place.
  // Returns whether any has changed, and adds the number of new stimuli to `created`.
  bool Set(const Entity& relay_end, EntityId from, const v1::Lasting& lasting, uint64_t& created);
  // Returns whether the entity showed any.
  bool EraseThrough(const Entity& relay_end);

  // Whether a relayed stimulus is from an entity that has since arrived here, ahead of the message
  // that it had left.
  bool IsOutdated(EntityId emitter, Handle original) const;

  void ForEachStimulus(
      absl::FunctionRef<void(const Entity& relay_end, const EncodedStimulus&)> visit) const;
  // Sorted by `visit`. Each entity here must have its current state.
  Sources States();

 private:
  struct Image {
    uint64_t visit = 0;
    std::shared_ptr<const EncodedStimuli> stimuli;
    SourcePtr state;
  };
  // The relay's part in this Place, the part that sends the image, and the entity that it shows.
  using Key = std::tuple<Handle, EntityId, Handle>;

  const World& world_;
  Containment& contents_;
  std::map<Key, Image> images_;
};

}  // namespace umwelt
