#include "actors/rules/perception/scene.h"

namespace umwelt {

bool Thing::Seems(const std::string& attribute, const std::string& value) const {
  const auto found = attributes.find(attribute);
  return found != attributes.end() && found->second == Value(value);
}

ThingPtr Scene::Find(Handle handle) const {
  for (const ThingPtr& thing : things) {
    if (thing->handle == handle) return thing;
  }
  return nullptr;
}

const Way* Scene::FindWay(std::string_view direction) const {
  const v1::Exit* exit = FindExit(*place, direction);
  for (const Way& way : ways) {
    if (way.exit == exit) return &way;
  }
  return nullptr;
}

std::vector<ThingPtr> Scene::HeldBy(Handle holder) const {
  std::vector<ThingPtr> held;
  for (const ThingPtr& thing : things) {
    if (thing->holder == holder) held.push_back(thing);
  }
  return held;
}

bool Scene::IsWithin(const Thing& thing, Handle holder) const {
  if (thing.holder == Handle::kNone) return false;
  if (thing.holder == holder) return true;
  const ThingPtr outer = Find(thing.holder);
  return outer != nullptr && IsWithin(*outer, holder);
}

}  // namespace umwelt
