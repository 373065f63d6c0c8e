#include "actors/rules/percepts/handle_table.h"

#include <algorithm>

namespace umwelt {

void HandleTable::Enter(const Scene& scene) {
  *this = {};
  last_made_ = Raw(scene.self->handle);
  for (const ThingPtr& thing : scene.things) Add(*thing);
}

void HandleTable::Resume(const Scene& scene, const std::map<Handle, Handle>& given,
                         uint64_t last_made) {
  *this = {};
  last_made_ = last_made;
  for (const auto& [handle, alias] : given) {
    to_player_[handle] = alias;
    if (alias != handle) from_alias_[alias] = handle;
  }
  for (const ThingPtr& thing : scene.things) {
    if (!given.contains(thing->handle)) Add(*thing);
  }
}

void HandleTable::Add(const Thing& thing) {
  Handle given = thing.known_as;
  const auto old = std::ranges::find(remembered_, given, &std::pair<Handle, Handle>::first);
  if (old != remembered_.end()) {
    given = old->second;
    remembered_.erase(old);
  } else if (given == Handle::kNone) {
    given = Handle{Mix(++last_made_, 0)};
  }
  to_player_[thing.handle] = given;
  if (given != thing.handle) from_alias_[given] = thing.handle;
}

void HandleTable::Remove(const Thing& thing) {
  const Handle given = ToPlayer(thing.handle);
  to_player_.erase(thing.handle);
  from_alias_.erase(given);
  if (thing.known_as == Handle::kNone || thing.known_as == given) return;
  std::erase_if(remembered_, [&](const auto& old) { return old.first == thing.known_as; });
  if (remembered_.size() >= kMaxRemembered) remembered_.erase(remembered_.begin());
  remembered_.emplace_back(thing.known_as, given);
}

Handle HandleTable::ToPlayer(Handle handle) const {
  const auto found = to_player_.find(handle);
  return found != to_player_.end() ? found->second : Handle::kNone;
}

Handle HandleTable::FromPlayer(Handle handle) const {
  if (const auto alias = from_alias_.find(handle); alias != from_alias_.end()) return alias->second;
  return ToPlayer(handle) == handle ? handle : Handle::kNone;
}

}  // namespace umwelt
