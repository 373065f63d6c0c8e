#include "services/gateway/play/player_streams.h"

#include <utility>

#include "services/gateway/config/options.h"

namespace umwelt {

bool PlayerStreams::Add(EntityId character, std::shared_ptr<PlayerStream> stream) {
  const std::scoped_lock lock(mutex_);
  if (streams_.size() >= max_players_ && !streams_.contains(character)) return false;
  streams_[character].push_back(std::move(stream));
  return true;
}

void PlayerStreams::Remove(EntityId character, const PlayerStream& stream) {
  const std::scoped_lock lock(mutex_);
  auto& streams = streams_.at(character);
  std::erase_if(streams, [&](const auto& each) { return each.get() == &stream; });
  if (streams.empty()) streams_.erase(character);
}

void PlayerStreams::CloseExcess(EntityId character) {
  std::unique_lock lock(mutex_);
  const auto found = streams_.find(character);
  if (found == streams_.end() || found->second.size() <= kMaxStreamsPerCharacter) return;
  const std::shared_ptr<PlayerStream> oldest = found->second.front();
  // Close calls Remove, which takes the lock.
  lock.unlock();
  oldest->Close(v1::CLOSE_REASON_REPLACED, "a newer stream has the character");
}

bool PlayerStreams::full() const {
  const std::scoped_lock lock(mutex_);
  return streams_.size() >= max_players_;
}

}  // namespace umwelt
